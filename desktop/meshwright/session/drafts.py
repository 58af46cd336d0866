"""Where pixels are slow, the preview shows a draft first, and the finished picture once things are still."""

import math
from dataclasses import replace

from meshwright_bridge.api.operations import DrawPreview

STILL_S = 0.4

_QUICK_S, _WORTHWHILE, _DOUBT = 0.02, 0.25, 1.5
_LEAST_SIDE = 16


class Drafts:
    def __init__(self) -> None:
        self._finished_s = 0.0
        self._draft_s: float | None = None
        self._saving_s = math.inf

    def of(self, wanted: DrawPreview, *, moving: bool) -> DrawPreview:
        """No draft where the finished picture is quick, or is slow for its triangles, which a draft draws too."""
        if self._finished_s < _QUICK_S or self._saving_s < self._finished_s * _WORTHWHILE:
            return wanted
        width, height = (max(side // (2 if moving else 1), _LEAST_SIDE) for side in (wanted.width, wanted.height))
        return replace(wanted, width=width, height=height, smooth=False)

    def note_cost(self, drawn: DrawPreview, seconds: float) -> None:
        if not drawn.smooth:
            self._draft_s = seconds
            return
        if self._draft_s is not None:
            self._saving_s = max(seconds - self._draft_s, _QUICK_S)
        else:
            self._saving_s *= _DOUBT  # One slow draft must not be the last that is ever tried.
        self._finished_s, self._draft_s = seconds, None
