"""Placing objects by their relation to others."""
