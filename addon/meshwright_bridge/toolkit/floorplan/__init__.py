"""Floor plans as plain data, with no Blender in them. Lengths are metres."""
