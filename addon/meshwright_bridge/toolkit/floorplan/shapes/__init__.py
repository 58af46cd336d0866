"""The meshes of a plan's parts, each in its own frame."""
