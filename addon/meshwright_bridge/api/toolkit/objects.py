"""Objects and collections."""
