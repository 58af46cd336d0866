"""Buildings and their furniture."""
