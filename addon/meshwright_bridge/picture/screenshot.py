"""The pixels of one of Blender's own windows."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import gpu
import numpy as np

from ..api.errors import BridgeError
from ..safety import pixels as image_pixels


def window_pixels(window: Any) -> Any:
    """RGBA, with the bottom row first."""
    with bpy.context.temp_override(window=window):
        bpy.ops.wm.redraw_timer(type="DRAW_WIN_SWAP", iterations=1)  # The last call's edit may not be drawn yet.
        pixels = np.asarray(window.screenshot()) if hasattr(window, "screenshot") else _through_a_file()
        if not pixels[..., :3].any():
            pixels = _back_buffer(pixels.shape)
    if not pixels[..., :3].any():
        raise BridgeError("This system does not let Blender read its own window. To see the scene, use `look`.")
    return pixels


def _through_a_file() -> Any:
    """Before Blender 5.2."""
    with tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as folder:
        bpy.ops.screen.screenshot(filepath=(file := str(Path(folder, "window.png"))))
        image = bpy.data.images.load(file)
        try:
            return image_pixels.read(image)
        finally:
            bpy.data.images.remove(image)


def _back_buffer(shape: tuple[int, ...]) -> Any:
    """Blender reads the front one, which Mesa leaves black."""
    pixels = np.zeros(shape, np.uint8)
    buffer = gpu.types.Buffer("UBYTE", pixels.size, pixels.ravel())
    gpu.state.active_framebuffer_get().read_color(0, 0, shape[1], shape[0], 4, 0, "UBYTE", data=buffer)
    return pixels
