from types import SimpleNamespace

import pytest

from meshwright_bridge import pace


@pytest.fixture
def after(monkeypatch):
    """Gives the pace of the turn that follows these spells of Blender's own."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(pace, "time", clock)
    kept = pace.Pace()

    def turns(*spells):
        for seconds in spells:
            clock.now += seconds
            with kept.turn():
                clock.now += 0.02
        return kept

    return turns


def test_a_burst_gets_as_long_as_a_redraw_takes_within_bounds(after):
    assert [after(seconds).turn_s for seconds in (0.005, 0.3, 60)] == pytest.approx([0.05, 0.3, 1])


def test_only_a_blender_that_does_nothing_is_kept_waiting(after):
    assert after(*[0.005] * 30).doze_s > 0
    assert after(0.0001).doze_s == 0  # It had input, and did not sleep.
    playing = [*[0.005] * 7, 0.009]
    assert {after(spell).doze_s for spell in playing * 10} == {0}
