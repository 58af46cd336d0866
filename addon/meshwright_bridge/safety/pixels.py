"""Unsaved image pixels, which neither undo nor a .blend file holds."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]


def unsaved_images() -> list[Any]:
    return [image for image in bpy.data.images if image.is_dirty and image.type in ("IMAGE", "UV_TEST")]


def read(image: Any) -> Pixels:
    width, height = image.size
    values = np.empty(width * height * image.channels, np.float32)
    image.pixels.foreach_get(values)
    if not image.is_float:
        values *= 255
        return np.rint(values, out=values).astype(np.uint8).reshape(height, width, -1)
    return values.reshape(height, width, -1)


def write(image: Any, pixels: Pixels) -> None:
    height, width, _ = pixels.shape
    if not image.size[0]:  # Its file is gone, so there is no buffer to write into.
        image.source, image.use_generated_float = "GENERATED", pixels.dtype != np.uint8
    if tuple(image.size) != (width, height):
        image.scale(width, height)
    values = pixels.astype(np.float32).ravel()
    image.pixels.foreach_set(values / 255 if pixels.dtype == np.uint8 else values)
    image.update()


class PixelKeeper:
    """Copies pixels only once an edit goes near an image, as a painted 4K map is 64 MB."""

    def __init__(self) -> None:
        self._unsaved = {image.session_uid for image in unsaved_images()}
        self._kept: dict[int, Pixels] | None = None

    def keep(self) -> None:
        if self._kept is None:
            self._kept = {image.session_uid: read(image) for image in unsaved_images()}

    def put_back(self) -> None:
        for image in bpy.data.images:
            if image.session_uid not in self._unsaved:
                if image.is_dirty:
                    image.reload()
            elif self._kept and image.session_uid in self._kept:
                write(image, self._kept[image.session_uid])
