"""Unsaved image pixels, which neither undo nor a .blend file holds."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]

_PAINTABLE = ("IMAGE", "UV_TEST")


def unsaved_images() -> list[Any]:
    return [image for image in bpy.data.images if image.is_dirty and image.type in _PAINTABLE]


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
        self._copied = False
        self.kept: dict[int, Pixels | None] = {}
        """By session id. None stands for what the image's own source holds."""

    def keep(self, touched: Any = None) -> None:
        if not self._copied:
            self._copied = True
            self.kept |= {image.session_uid: read(image) for image in unsaved_images() if self._was_unsaved(image)}
        if touched is not None and touched.type in _PAINTABLE:
            self.kept.setdefault(touched.session_uid, None)

    def finish(self) -> None:
        self.kept |= {image.session_uid: None for image in unsaved_images() if not self._was_unsaved(image)}

    def present(self) -> "PixelKeeper":
        """The same images as they are now."""
        keeper = PixelKeeper()
        keeper.kept = dict.fromkeys(self.kept)
        keeper.kept |= {image.session_uid: read(image) for image in unsaved_images() if image.session_uid in self.kept}
        return keeper

    def put_back(self) -> None:
        for image in bpy.data.images:
            if (values := self.kept.get(image.session_uid)) is not None:
                write(image, values)
            elif image.session_uid in self.kept:
                image.reload()

    def _was_unsaved(self, image: Any) -> bool:
        return image.session_uid in self._unsaved
