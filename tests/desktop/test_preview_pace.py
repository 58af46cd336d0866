import asyncio
import time
from itertools import pairwise
from types import SimpleNamespace

from meshwright.core.events import Signal, Tasks
from meshwright.session.drafts import STILL_S, Drafts
from meshwright.session.preview import PreviewFeed
from meshwright.session.refresher import Refresher
from meshwright_bridge.api.operations import DrawPreview, Viewpoint
from tests.support.sessions import add, connected, in_loop, until

WANTED = DrawPreview(800, 600)
DRAFT = DrawPreview(800, 600, smooth=False)


def drafts_after(*costs):
    drafts = Drafts()
    for drawn, seconds in costs:
        drafts.note_cost(drawn, seconds)
    return drafts


def test_drafts_are_drawn_only_where_they_save_time():
    assert drafts_after((WANTED, 0.005)).of(WANTED, moving=True) == WANTED
    slow_pixels = drafts_after((WANTED, 0.1), (DRAFT, 0.05), (WANTED, 0.1))
    assert slow_pixels.of(WANTED, moving=False) == DRAFT
    assert slow_pixels.of(WANTED, moving=True) == DrawPreview(400, 300, smooth=False)
    slow_triangles = [(WANTED, 2), (DRAFT, 1.95), (WANTED, 2)]
    assert drafts_after(*slow_triangles).of(WANTED, moving=True) == WANTED


def test_one_slow_draft_does_not_end_them():
    assert drafts_after((WANTED, 0.1), (DRAFT, 0.5), *[(WANTED, 0.1)] * 2).of(WANTED, moving=False) == DRAFT


async def gaps_between_fetches(*costs):
    times, costs = [], list(costs)

    async def fetch():
        times.append(time.monotonic())
        return costs and {"seconds": costs.pop(0)}

    refresher = Refresher(fetch, SimpleNamespace(changed=Signal(), tasks=Tasks(print)))
    for count in range(1, len(costs) + 2):
        refresher.request(burst=False)
        await until(lambda count=count: len(times) == count, 5)
    return [later - earlier for earlier, later in pairwise(times)]


@in_loop
async def test_a_stream_of_changes_gets_a_quarter_of_blenders_time_but_one_slow_fetch_holds_nothing_up():
    assert min((await gaps_between_fetches(0.03, 0.03, 0.03))[1:]) >= 0.09
    assert len(await gaps_between_fetches(0.01, 60, 0.01)) == 3


@in_loop
async def test_a_moving_view_drops_stale_frames_and_ends_on_a_finished_one(engine, dial, monkeypatch):
    monkeypatch.setattr("meshwright.session.drafts._QUICK_S", 0)  # A graphics card would need no drafts.
    monkeypatch.setattr("meshwright.session.drafts._WORTHWHILE", 0)
    dial(engine).run(add("Box"))
    async with connected(engine.instance) as session:
        feed, widths = PreviewFeed(session.connection), []
        feed.show(DrawPreview(1600, 1200))
        await until(lambda: feed.is_finished)
        feed.changed.connect(lambda: feed.frame and widths.append(feed.frame.width))
        for azimuth in range(50):
            feed.show(DrawPreview(1600, 1200, Viewpoint(azimuth)))
            await asyncio.sleep(0.001)
        await until(lambda: feed.is_finished)
        assert (feed.frame.viewpoint.azimuth, widths[-2:]) == (49, [800, 1600])
        assert len(widths) < 25

        feed.show(DrawPreview(1600, 1200))
        await until(lambda: feed.is_current)
        feed.show(DrawPreview(1600, 1200, Viewpoint(follow="camera")))
        await until(lambda: "no camera" in feed.problem)
        widths.clear()
        await asyncio.sleep(STILL_S * 2)
        assert widths == []  # A frame that fails after a draft is not asked for again and again.
