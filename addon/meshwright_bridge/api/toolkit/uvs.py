"""UV maps."""
