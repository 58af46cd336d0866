"""Printing text that came from a scene, a file or a model."""

import sys


def complain(problem: str) -> None:
    print(f"meshwright: {plain(problem)}", file=sys.stderr)


def plain(text: str) -> str:
    """It must not be able to drive the terminal."""
    return text.translate(dict.fromkeys({*range(32), *range(127, 160)} - {9, 10}, "?"))
