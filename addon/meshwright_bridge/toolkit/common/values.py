"""Lengths, colours, counts and files, on their way in and out of a handler."""

import re
from collections.abc import Iterable
from pathlib import Path

import bpy
from mathutils import Color

from ...api.errors import BridgeError
from ...api.permissions import Permission
from ...blender_context import metres_per_unit
from ...safety.file_rules import anchored
from ...safety.guard import current
from .lookup import unknown

_COLOURS = {
    "red": "c8322d",
    "orange": "e8822a",
    "yellow": "f0d040",
    "green": "3f9a45",
    "cyan": "3cc0d0",
    "blue": "2f5fc8",
    "purple": "7d44b0",
    "pink": "f09ab5",
    "brown": "7a4f2d",
    "beige": "d9c7a5",
    "gold": "e6b84a",
    "silver": "c8c8cc",
    "white": "f5f5f5",
    "grey": "808080",
    "gray": "808080",
    "black": "141414",
}


def in_metres(units: float, power: int = 1) -> float:
    """For a result. `power` is 2 for an area and 3 for a volume."""
    return float(f"{units * metres_per_unit() ** power:.6g}")


def point_in_metres(units: Iterable[float]) -> list[float]:
    return [round(in_metres(each), 6) + 0.0 for each in units]


def in_units(metres: float) -> float:
    return metres / metres_per_unit()


def linear_colour(text: str) -> tuple[float, float, float, float]:
    plain = text.strip().lower().removeprefix("#")
    digits = _COLOURS.get(plain, "".join(2 * each for each in plain) if len(plain) == 3 else plain)
    if not re.fullmatch(r"[0-9a-f]{6}([0-9a-f]{2})?", digits):
        raise unknown("colour", text, ["#rrggbb", *_COLOURS])
    *shown, alpha = (part / 255 for part in bytes.fromhex(digits.ljust(8, "f")))
    red, green, blue = Color(shown).from_srgb_to_scene_linear()
    return red, green, blue, alpha


def refuse_past(limit: int, count: float, noun: str) -> None:
    """Before the work, which could hang Blender."""
    if count > limit:
        raise BridgeError(f"That would take about {count:,.0f} {noun}, and the limit is {limit:,}. Ask for less.")


def readable(path: str) -> Path:
    file = _allowed(Permission.READ, path)
    if not file.is_file():
        raise BridgeError(f"There is no file {file}.")
    return file


def writable(path: str, *, replace: bool = False) -> Path:
    """A file that is there is replaced only if that was asked for."""
    file = _allowed(Permission.WRITE, path)
    if file.exists() and not replace:
        raise BridgeError(f"{file} already exists, and is not replaced unasked. Choose another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def _allowed(permission: Permission, path: str) -> Path:
    file = Path(bpy.path.abspath(anchored(Path(path).expanduser() if path.startswith("~") else path)))
    assert current.guard
    current.guard.require(permission, str(file))
    return file


def screen_colour(text: str) -> tuple[float, float, float, float]:
    """For what Blender keeps in sRGB."""
    *linear, alpha = linear_colour(text)
    red, green, blue = Color(linear).from_scene_linear_to_srgb()
    return red, green, blue, alpha
