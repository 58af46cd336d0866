"""Times each feature beside a windowed Blender, on a small scene and on large ones. Linux only.

.venv/bin/python -m tests.benchmarks.speed
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil
import qasync
from PySide6.QtWidgets import QApplication

from meshwright.session.connection import Wanted
from meshwright.store.settings import Settings, save_settings
from meshwright.ui.app import running_window
from meshwright.ui.collector import collecting_here
from meshwright_bridge.api.checkpoints import checkpoints_folder, new_name
from meshwright_bridge.api.operations import DrawPreview, RestoreCheckpoint, Viewpoint
from tests.support.blenders import WindowedBlender, script, start_display
from tests.support.scripted_api import KEY, ScriptedApi, run_code, say
from tests.support.sessions import until

CUBES = """
bpy.ops.mesh.primitive_cube_add(size=0.5)
mesh = bpy.context.object.data
for n in range({count} - 1):
    cube = bpy.data.objects.new(f'Cube {{n}}', mesh)
    cube.location = (n % 100, n // 100, 0)
    bpy.context.scene.collection.objects.link(cube)
"""
SCENES = {
    "10 objects": CUBES.format(count=10),
    "10,000 objects": CUBES.format(count=10_000),
    "1 million faces": "bpy.ops.mesh.primitive_grid_add(x_subdivisions=1000, y_subdivisions=1000)",
}
MOVE = "bpy.data.objects[0].location.z += 0.01"


async def at_rest(blender):
    """Blender redraws after a change, which takes long on software GL, and would be timed with the next call."""
    process = psutil.Process(blender.process.pid)
    process.cpu_percent()
    for _ in range(100):
        await asyncio.sleep(0.3)
        if process.cpu_percent() < 15:
            return


async def median_ms(work, runs, blender):
    await work()
    times = []
    for _ in range(runs):
        await at_rest(blender)
        started = time.perf_counter()
        await work()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


async def measure(app, blender, runs):
    session, connection = app.session, app.session.connection

    async def tool(name, *, fails=False, **arguments):
        result = await connection.server.call(name, arguments, repeatable=True)
        assert result.failed == fails, result.text

    def execute(code, **options):
        return tool("execute_blender_code", code=code, **options)

    async def stop_a_loop():
        await at_rest(blender)
        call = asyncio.create_task(execute(f"{MOVE}\nwhile True: pass"))
        await asyncio.sleep(0.5)
        started = time.perf_counter()
        call.cancel()
        await execute("result = 1")
        return (time.perf_counter() - started) * 1000

    async def hand_edit():
        name, frame = f"0 {-time.time()}", app.scene.preview.frame
        await asyncio.to_thread(blender.by_hand, f"bpy.data.objects[0].name = {name!r}")
        await until(
            lambda: (
                any(row.name == name for row in app.tree.tree.scene_model.rows.values())
                and app.scene.preview.frame is not frame
            )
        )

    saved = checkpoints_folder() / await session.timeline.checkpoint()
    works = {
        "MCP: a script that reads": lambda: execute("result = len(bpy.data.objects)"),
        "MCP: `get_objects_summary`": lambda: tool("get_objects_summary"),
        "MCP: `look`, four views": lambda: tool("look"),
        "Preview frame from a new angle, 960 × 540": lambda: connection.link.call(
            DrawPreview(960, 540, Viewpoint(azimuth=time.time() % 90))
        ),
        "Checkpoint": session.timeline.checkpoint,
        "Window: hand edit until tree and preview show it": hand_edit,
        "MCP: an edit, with undo step, change list and report": lambda: execute(MOVE, picture=False),
        "MCP: the same, with its picture": lambda: execute(MOVE),
        "MCP: a failed edit, rolled back": lambda: execute(f"{MOVE}\n1 / 0", fails=True),
        "Restore": lambda: connection.link.call(RestoreCheckpoint(str(saved), str(saved.with_name(new_name())))),
    }
    for name, work in works.items():
        yield name, await median_ms(work, runs, blender)
    yield (
        "MCP: Stop in an endless loop, until the next reply",
        statistics.median([await stop_a_loop() for _ in range(3)]),
    )


async def in_window(blender, table):
    async with running_window(Wanted()) as app:
        await until(lambda: app.scene.preview.frame)
        for runs, (scene, code) in zip((9, 3, 3), SCENES.items(), strict=True):
            blender.by_hand(f"bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])\n{code}", step="Build")
            await asyncio.sleep(5)
            async for name, milliseconds in measure(app, blender, runs):
                table[name][scene] = milliseconds
                print(scene, name, f"{milliseconds:.0f}", file=sys.stderr)


def command_line_seconds(folder):
    api, times = ScriptedApi(), []
    environment = os.environ | {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": api.url}
    for _ in range(4):
        api.script([run_code(script("chair"))], [say("Done.")])
        started = time.perf_counter()
        command = [sys.executable, "-m", "meshwright", "run", "a chair", "--engine", "--out", folder]
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def main():
    screen, display = start_display()
    table = defaultdict(dict)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            MESHWRIGHT_HOME=folder, DISPLAY=display, PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring"
        )
        save_settings(Settings(workspace=folder, checkpoint_megabytes=20_000))
        blender, app = WindowedBlender(Path(folder), display), QApplication(["", "-platform", "offscreen"])
        try:
            with collecting_here(), asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
                runner.run(in_window(blender, table))
        finally:
            blender.kill()
            screen.terminate()
        print(f"| Median, ms | {' | '.join(SCENES)} |\n|---|--:|--:|--:|")
        for name, row in table.items():
            print(f"| {name} | {' | '.join(f'{value:,.0f}' for value in row.values())} |")
        print(f"\n`meshwright run --engine`, the chair, start to finish: {command_line_seconds(folder):.1f} s")


if __name__ == "__main__":
    main()
