"""Printing text that came from a scene, a file or a model."""


def plain(text: str) -> str:
    """It must not be able to drive the terminal."""
    return text.translate(dict.fromkeys({*range(32), *range(127, 160)} - {9, 10}, "?"))
