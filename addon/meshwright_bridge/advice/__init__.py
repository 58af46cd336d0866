"""What to do about a script's error, from the live Blender that raised it."""
