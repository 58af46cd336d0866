"""The scene: its preview, tree and inspector."""
