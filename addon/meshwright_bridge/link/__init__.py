"""The socket side, on a thread of its own. Nothing here touches bpy."""
