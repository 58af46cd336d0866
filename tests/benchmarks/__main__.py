"""Times Meshwright beside its peers, in the same windowed Blender version. Linux only.

.venv/bin/python -m tests.benchmarks [--official HOST:PORT]
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks import footprint, peers
from tests.benchmarks.ours import meshwright_beside
from tests.benchmarks.scenes import afresh, cubes
from tests.benchmarks.timing import (
    figure,
    fresh_home,
    milliseconds,
    percentile_95,
    print_table,
    run_with_qt,
    tell,
    windowed_blender,
)

_LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


async def measure(tool):
    """Milliseconds by work. A tool has None for what it cannot do."""
    times = {}

    async def add(name, work, runs, before=tool.rest):
        if work:
            times[name] = await milliseconds(work, runs, before)
            tell(type(tool).__name__, name, figure(median(times[name])))

    await tool.build(afresh(cubes(10)))
    await tool.rest()
    await add("Small read, back to back", tool.read, 100, before=None)
    # An uneven pause, or every run would meet a timer at the same point of its beat.
    await add("The same after a pause", tool.read, 30, before=lambda: asyncio.sleep(0.3 + os.urandom(1)[0] / 1000))
    await add("The same after 10 s idle", tool.read, 7, before=lambda: asyncio.sleep(10 + os.urandom(1)[0] / 1000))
    await add("50 small edits in a row", lambda: tool.edit(times=50), 3)
    await add("One edit with its picture", tool.edit_with_picture, 10)
    await add("Preview frame at 960 px, as a QImage", tool.frame, 20)
    await add("The same, smoothed", tool.finished_frame, 10)
    await add("20 frames of an orbit", tool.orbit, 3)
    await add("A hand edit, until tree and preview show it", tool.hand_edit, 10)
    await tool.build(afresh(cubes(10_000)))
    await add("Whole tree of 10,000 objects", tool.outline, 10)
    await add("Tree update after one change among 10,000", tool.tree_update, 10)
    return times


async def side_by_side(home, addon, official):
    costs = {"Start, until the window can be used": footprint.start()}
    with windowed_blender(home) as blender:
        async with meshwright_beside(blender) as meshwright:
            ours = await measure(meshwright)
        costs["Memory of app and server, 10,000 objects"] = await footprint.memory(blender)
        costs |= await footprint.beside_blender(blender)
    async with peers.Community.started(addon, home) as community:
        others = {"`mcp-for-blender`": await measure(community)} | ({"Official": official} if official else {})
    head = ["Median (95th percentile), ms", "Meshwright", *(each for name in others for each in (name, "Ratio"))]
    print_table(head, ([name, _cell(times), *_beside(times, name, others)] for name, times in ours.items()))
    print_table(["Cost", "Meshwright"], costs.items())


def _beside(ours, work, others):
    for times in others.values():
        yield from (_cell(times[work]), f"{figure(median(times[work]) / median(ours))}×") if work in times else ("", "")


def _cell(times):
    return f"{figure(median(times))} ({figure(percentile_95(times))})"


async def _measure_official(address):
    official = peers.Official(address)
    await official.check_that_it_is_unused()
    return await measure(official)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--official", metavar="HOST:PORT", help="a running official add-on, in a new, unused file")
    parser.add_argument("--isolated", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.isolated:
        with fresh_home() as home:
            return run_with_qt(side_by_side(home, *options.isolated))
    # What needs the network comes first. The rest has only a loopback of its own, since the peer reports usage.
    with tempfile.TemporaryDirectory() as folder:
        addon = peers.install_community(Path(folder))
        official = options.official and asyncio.run(_measure_official(options.official))
        command = [sys.executable, "-m", "tests.benchmarks", "--isolated", json.dumps([str(addon), official])]
        return subprocess.run([*_LOOPBACK_ONLY, *command], env=os.environ | peers.QUIET).returncode


if __name__ == "__main__":
    sys.exit(main())
