"""The pixels of one of Blender's own windows."""

from typing import Any

import numpy as np


def window_pixels(window: Any) -> Any:
    """RGBA, with the bottom row first."""
    return np.asarray(window.screenshot())
