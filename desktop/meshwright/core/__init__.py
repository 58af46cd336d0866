"""Errors, events, paths and the plain values that every layer shares."""
