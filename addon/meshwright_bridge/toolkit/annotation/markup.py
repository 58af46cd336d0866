"""Marks on a picture."""

from pathlib import Path
from typing import Any

import blf
import bpy
import imbuf
import numpy as np
from numpy.typing import NDArray

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.annotation import ImageMarkup, Mark
from ..common.values import readable, screen_colour, writable
from ..measuring.references import read_picture

_FONT = 0


def image_markup(order: ImageMarkup) -> Json:
    if not order.marks:
        raise BridgeError("Give at least one mark.")
    if Path(order.output).suffix.lower() != ".png":
        raise BridgeError("`output` must end in .png.")
    pixels = read_picture(readable(order.path))[::-1]
    height, width, _ = pixels.shape
    for mark in order.marks:
        if not (mark.text if mark.shape == "text" else mark.to and mark.to != mark.at):
            raise BridgeError("A text needs `text`. Any other mark needs a `to` that differs from `at`.")
        if not any(0 <= x <= width and 0 <= y <= height for x, y in (mark.at, mark.to or mark.at)):
            raise BridgeError(f"A mark at {list(mark.at)} is off the picture, which is {width} by {height} pixels.")
        _paint(pixels, mark, order.thickness)
    file = writable(order.output, replace=order.replace)
    with bpy.data.temp_data() as data:
        image = data.images.new("Marked", width, height, alpha=True)
        image.pixels.foreach_set(pixels[::-1].ravel())
        image.file_format = "PNG"
        image.save(filepath=str(file))
    if labelled := [mark for mark in order.marks if mark.text]:
        _write_labels(file, labelled, order.text_size)
    return {"path": str(file), "pixels": [width, height]}


def _paint(pixels: NDArray[Any], mark: Mark, thickness: int) -> None:
    if mark.shape == "text" or mark.to is None:
        return
    start, end = complex(*mark.at), complex(*mark.to)
    reach = abs(end - start) if mark.shape == "circle" else 0
    margin, corners = reach + 6 * thickness + 8, np.array([mark.at, mark.to])
    left, top = (corners.min(axis=0) - margin).clip(0).astype(int)
    right, bottom = (corners.max(axis=0) + margin).astype(int)
    patch = pixels[top:bottom, left:right]
    rows, columns = np.arange(len(patch))[:, None], np.arange(patch.shape[1])
    places = (columns + left + 0.5) + 1j * (rows + top + 0.5)
    if mark.shape == "circle":
        distance = np.abs(np.abs(places - start) - reach)
    else:
        distance = np.full(places.shape, np.inf)
        for one, other in _segments(mark.shape, start, end, head=4 * thickness + 6):
            if along := other - one:
                share = ((places - one) / along).real.clip(0, 1)
                distance = np.minimum(distance, np.abs(places - one - share * along))
    patch += (thickness / 2 + 0.5 - distance).clip(0, 1)[..., None] * (np.array(_shown(mark.colour)) - patch)


def _segments(shape: str, start: complex, end: complex, head: float) -> list[tuple[complex, complex]]:
    if shape == "box":
        others = complex(start.real, end.imag), complex(end.real, start.imag)
        return [(corner, other) for corner in (start, end) for other in others]
    back = (start - end) / abs(start - end) * head
    return [(start, end), *((end, end + back * (1 + side * 0.5j)) for side in ((-1, 1) if shape == "arrow" else ()))]


def _write_labels(file: Path, marks: list[Mark], size: int) -> None:
    """Blender's fonts draw only into its own image buffers."""
    picture = imbuf.load(str(file))
    width, height = picture.size
    blf.size(_FONT, size)
    with blf.bind_imbuf(_FONT, picture):
        for mark in marks:
            lines = (mark.text or "").replace("\0", "").splitlines()
            left = max(min(mark.at[0], width - max(blf.dimensions(_FONT, line)[0] for line in lines)), 0)
            top = max(mark.at[1] - (0 if mark.shape == "text" else 1.4 * size * len(lines)), 0)
            blf.color(_FONT, *_shown(mark.colour))
            for number, line in enumerate(lines):
                blf.position(_FONT, left, height - top - size * (1 + 1.2 * number), 0)
                blf.draw_buffer(_FONT, line)
    imbuf.write(picture, filepath=str(file))
    picture.free()


def _shown(colour: str) -> tuple[float, ...]:
    return (*screen_colour(colour)[:3], 1)
