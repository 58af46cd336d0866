"""Times exports through MCP and the command line, beside Blender's own exporter, which is what a script would call.

.venv/bin/python -m tests.benchmarks.exports [SCENE ...]
"""

import asyncio
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time

from meshwright.store.settings import Settings, save_settings
from tests.benchmarks.scenes import WIDE, cubes
from tests.support.blenders import script
from tests.support.sessions import connected

SCENES = {
    "10 objects": cubes(10),
    "A chair of procedural wood": script("chair"),
    "A rig with two clips": script("rig"),
    "1,000 objects": cubes(1000),
    "10,000 objects": cubes(10_000),
    "10,000 objects, each with its own mesh": cubes(10_000) + "for each in bpy.data.objects: each.data = mesh.copy()",
    **{name: WIDE[name] for name in ("100,000 objects", "2 million faces", "1,000 parents deep")},
}
COLUMNS = ["`web`", "`unity`", "`print`", "`web`, command line", "Blender's glTF exporter", "Import, and undo"]


async def seconds(work):
    """The median of three runs, or the first if that is slow."""
    times = []
    while len(times) < 3 and sum(times) < 10:
        started = time.perf_counter()
        await work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


async def measure(code, folder):
    async with connected() as session:

        async def tool(name, **arguments):
            result = await session.connection.server.call(name, arguments, repeatable=True)
            assert not result.failed, result.text
            return result.structured["result"]

        def execute(code):
            return tool("execute_blender_code", code=code, picture=False)

        async def command():
            line = [sys.executable, "-m", "meshwright", "export", "a.blend", "--preset", "web"]
            await asyncio.to_thread(subprocess.run, line, cwd=folder, check=True, capture_output=True)

        async def import_and_undo():
            await tool("import_file", path="scene.glb")
            await tool("undo")

        await execute(code + "\nbpy.ops.wm.save_as_mainfile(filepath='a.blend', copy=True)")
        works = [lambda preset=preset: tool("export", preset=preset) for preset in ("web", "unity", "print")]
        exports = [await seconds(work) for work in (*works, command)]
        try:
            exports.append(await seconds(lambda: execute("bpy.ops.export_scene.gltf(filepath='own.glb')")))
        except AssertionError:  # On deep parenting.
            exports.append(math.nan)
        await execute("bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])")
        return [*exports, await seconds(import_and_undo)]


if __name__ == "__main__":
    print(f"| Seconds | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
    for name, code in SCENES.items():
        if sys.argv[1:] and name not in sys.argv:
            continue
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(MESHWRIGHT_HOME=f"{folder}/home", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
            save_settings(Settings(workspace=folder))
            print(
                f"| {name} | {' | '.join(f'{each:.2f}' for each in asyncio.run(measure(code, folder)))} |", flush=True
            )
