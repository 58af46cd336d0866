"""Times the same tools through MCP, on our server and on the official one. Linux only.

.venv/bin/python -m tests.benchmarks.drop_in OFFICIAL_SERVER_PROGRAM

The official add-on must be running in a new, unused file, on port 9876 or BLENDER_MCP_PORT.
"""

import asyncio
import os
import sys
from statistics import median

from mcp import Client, StdioServerParameters, stdio_client

from meshwright.blender.neighbours import usual_port
from tests.benchmarks.peers import Official
from tests.benchmarks.scenes import afresh, cubes
from tests.benchmarks.timing import figure, fresh_home, milliseconds, print_table, tell, windowed_blender

_SET_UP = """
import bpy
scene = bpy.context.scene
scene.render.engine, scene.cycles.use_denoising = 'CYCLES', False
bpy.ops.object.camera_add(location=(0, 0, 30))
scene.camera = bpy.context.object
bpy.ops.wm.save_as_mainfile(filepath={file!r}, copy=True)
"""


async def measure(name, command, file):
    times = {}
    parameters = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    with file.with_suffix(".log").open("w") as log:
        async with Client(stdio_client(parameters, errlog=log), mode="legacy") as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error and (result.structured_content or {}).get("status") != "error", result

            async def add(tool, remark="", **arguments):
                # An uneven pause, or every run would meet a timer at the same point of its beat.
                runs = await milliseconds(
                    lambda: call(tool, **arguments), 5, lambda: asyncio.sleep(1.5 + os.urandom(1)[0] / 1000)
                )
                times[f"`{tool}`{remark}"] = median(runs)
                tell(name, tool, figure(median(runs)))

            await call("execute_blender_code", code=f"import bpy\n{afresh(cubes(10))}{_SET_UP.format(file=str(file))}")
            await add("get_blendfile_summary_datablocks")
            await add("get_screenshot_of_window_as_image")
            await add("jump_to_view3d_object_by_name", name="Subject")
            await add("render_thumbnail_to_path", output_path="thumbnail.png")
            await add("get_python_api_docs", identifier="bpy.types.Scene.frame_current")
            await add("search_api_docs", query="vertex group weight")
            await add("search_manual_docs", query="bevel modifier")
            await add("get_blendfile_summary_datablocks_for_cli", blend_file=str(file))
            await add("execute_blender_code_for_cli", blend_file=str(file), code="result = {}")
            await call("execute_blender_code", code=f"import bpy\n{afresh(cubes(10_000))}")
            await add("get_objects_summary", ", 10,000 objects")
            await add("get_blendfile_summary_usage_guess", ", 10,000 objects")
    return times


async def main(program):
    await Official(f"127.0.0.1:{usual_port()}").check_that_it_is_unused()
    with fresh_home() as home:
        theirs = await measure("Official", [program], home / "theirs.blend")
        with windowed_blender(home):
            ours = await measure("Ours", [sys.executable, "-m", "meshwright", "mcp"], home / "ours.blend")
    rows = ([tool, figure(ours[tool]), figure(theirs[tool]), f"{figure(theirs[tool] / ours[tool])}×"] for tool in ours)
    print_table(["Median, ms", "Meshwright", "Official", "Ratio"], rows)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
