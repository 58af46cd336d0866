"""Times each feature on scenes of every size and shape, through MCP, the window and the command line. Linux only.

.venv/bin/python -m tests.benchmarks.scale [SCENE ...]
"""

import argparse
import asyncio
import os
import subprocess
import sys
import time
from collections import defaultdict
from statistics import median

from meshwright_bridge.api.checkpoints import checkpoints_folder, new_name
from meshwright_bridge.api.operations import RestoreCheckpoint
from meshwright_bridge.api.permissions import Terms
from tests.benchmarks.ours import meshwright_beside
from tests.benchmarks.scenes import MOVE, WIDE, afresh
from tests.benchmarks.timing import figure, fresh_home, print_table, run_with_qt, seconds, tell, windowed_blender
from tests.support.scripted_api import KEY, ScriptedApi, run_code, say

_RUNS, _ENOUGH_S = 3, 15
_LIFT = "bpy.data.objects['Subject'].location.z += 0.1"


class Features:
    def __init__(self, ours):
        self.ours, self.home, self._saved = ours, ours.blender.home, None

    def all(self):
        ours = self.ours
        return {
            "MCP: a script that reads": ours.read,
            "MCP: `get_objects_summary`": ours.tree,
            "MCP: `look`": lambda: ours.tool("look"),
            "MCP: an edit": ours.edit,
            "MCP: an edit whose report finds it floating": lambda: ours.execute(_LIFT, picture=False),
            "MCP: an edit with its picture": ours.edit_with_picture,
            "MCP: a failed edit, rolled back": lambda: ours.execute(f"{MOVE}\n1 / 0", fails=True),
            "Window: preview frame": ours.frame,
            "Window: tree update": ours.tree_update,
            "Window: search the tree": self.search,
            "Window: checkpoint": self.checkpoint,
            "Window: restore": self.restore,
            "`meshwright run --blend`, one edit": self.command,
        }

    async def search(self):
        self.ours.window.tree.tree.search("")
        await asyncio.sleep(0.2)
        started = time.perf_counter()
        self.ours.window.tree.tree.search("cube 0000")
        self.ours.window.tree.tree.viewport().repaint()
        return time.perf_counter() - started

    async def checkpoint(self):
        self._saved = checkpoints_folder() / await self.ours.session.timeline.checkpoint()

    async def restore(self):
        restore = RestoreCheckpoint(str(self._saved), str(self._saved.with_name(new_name())))
        await self.ours.session.connection.link.call(restore, Terms(timeout=600))

    async def command(self):
        api = ScriptedApi()
        api.script([run_code(MOVE)], [say("Done.")])
        line = [sys.executable, "-m", "meshwright", "run", "Move it", "--blend", self._saved / "scene.blend"]
        environment = os.environ | {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": api.url}
        options = {"env": environment, "capture_output": True, "text": True}
        done = await asyncio.to_thread(subprocess.run, [*line, "--out", self.home / "out"], **options)
        assert done.returncode == 0 or "An export may hold" in done.stderr, done.stderr


async def measure(home, scene, table):
    with windowed_blender(home) as blender:
        async with meshwright_beside(blender) as ours:
            await ours.build(afresh(WIDE[scene]))
            for name, work in Features(ours).all().items():
                times, started = [], time.monotonic()
                while len(times) < _RUNS and time.monotonic() < started + _ENOUGH_S:
                    await ours.rest()
                    times.append(await seconds(work) * 1000)
                table[name].append(figure(median(times)))
                tell(scene, name, table[name][-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", choices=list(WIDE), metavar="SCENE")
    scenes, table = parser.parse_args().scenes or list(WIDE), defaultdict(list)
    with fresh_home() as home:
        for scene in scenes:
            run_with_qt(measure(home, scene, table))
    print_table(["Median, ms", *scenes], ([name, *row] for name, row in table.items()))


if __name__ == "__main__":
    main()
