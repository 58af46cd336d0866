"""Materials and their nodes."""
