"""The first run, the checks and the settings."""
