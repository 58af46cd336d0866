"""The window. The only Qt code."""
