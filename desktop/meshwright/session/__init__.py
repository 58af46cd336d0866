"""Wiring and observable state, shared by the window and the command line."""
