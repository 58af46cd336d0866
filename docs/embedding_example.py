"""Builds a stool in a private Blender, undoes a step, checks the result and exports it. It needs no key.

python docs/embedding_example.py FOLDER
"""

import asyncio
import sys
import time
from typing import Any

from mcp import Client
from mcp.types import CallToolResult

from meshwright.embed import Proceed, ToolCall, Veto, open_server

STOOL = """# Build a stool
bpy.ops.mesh.primitive_cylinder_add(radius=0.18, depth=0.04, location=(0, 0, 0.43))
bpy.context.object.name = "Seat"
for turn in (0, math.tau / 3, -math.tau / 3):
    place = (0.12 * math.cos(turn), 0.12 * math.sin(turn), 0.21)
    bpy.ops.mesh.primitive_cylinder_add(radius=0.02, depth=0.42, location=place)
    bpy.context.object.name = "Leg"
"""
MISTAKE = "# Lift the seat\nbpy.data.objects['Seat'].location.z += 0.3"


async def audit(call: ToolCall, proceed: Proceed) -> CallToolResult:
    if call.name == "delete_scene":
        raise Veto("This program keeps every scene.")
    started = time.perf_counter()
    result = await proceed(call)
    print(f"{call.name}: {'failed' if result.is_error else 'ok'} in {time.perf_counter() - started:.2f} s")
    return result


async def main(folder: str) -> None:
    async with open_server(engine=True, workspace=folder, hook=audit) as server, Client(server) as client:

        async def tool(name: str, **arguments: object) -> Any:
            result = await client.call_tool(name, arguments)
            if result.is_error:
                raise RuntimeError(result.structured_content)
            return result.structured_content

        await tool("execute_blender_code", code=STOOL, picture=False)
        lifted = await tool("execute_blender_code", code=MISTAKE, picture=False)
        print("Warnings:", *lifted["report"]["warnings"])
        await tool("undo")
        print("Size in metres:", (await tool("look"))["result"]["size_m"])
        exported = (await tool("export", preset="web", path="stool.glb"))["result"]
        print("Wrote", exported["files"][0], "with", exported["triangles"], "triangles")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
