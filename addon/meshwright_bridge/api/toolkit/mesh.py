"""Making, selecting and editing meshes."""
