"""How long the bridge may keep a window's main thread. Blender does not draw or take input meanwhile."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_LEAST_TURN_S, _MOST_TURN_S = 0.05, 1.0
_LEAST_LINGER_S, _MOST_LINGER_S = 0.008, 0.05
# With no input and nothing to draw, Blender sleeps for 5 ms between two of our turns.
_ASLEEP_S, _SLEEPS_TO_IDLE, _DOZE_S = (0.004, 0.008), 20, 0.015


class Pace:
    def __init__(self) -> None:
        self._left = time.monotonic()
        self._away_s, self._sleeps = 0.0, 0

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._away_s = time.monotonic() - self._left
        self._sleeps = self._sleeps + 1 if _ASLEEP_S[0] < self._away_s < _ASLEEP_S[1] else 0
        try:
            yield
        finally:
            self._left = time.monotonic()

    @property
    def doze_s(self) -> float:
        """An idle Blender does most of its sleeping in our turn, where a call wakes it at once."""
        return _DOZE_S if self._sleeps >= _SLEEPS_TO_IDLE else 0

    @property
    def turn_s(self) -> float:
        """A burst of calls gets as long as Blender's last redraw took, or slow redraws would take all the time."""
        return min(max(self._away_s, _LEAST_TURN_S), _MOST_TURN_S)

    @property
    def linger_s(self) -> float:
        """The wait for the next call of a burst, which would otherwise queue behind a redraw."""
        return min(max(self._away_s / 8, _LEAST_LINGER_S), _MOST_LINGER_S)
