"""Keyframes and actions."""
