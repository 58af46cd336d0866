"""Five ordinary jobs for the configured model: its tool calls, and the faults left in what it made. It spends tokens.

.venv/bin/python -m tests.benchmarks.five_jobs OUT
"""

import asyncio
import sys
from pathlib import Path

from meshwright.session.connection import Wanted
from meshwright.session.session import Session
from meshwright_bridge.api.operations import Observe, Overview
from tests.support.results import read_glb

# Each list is one chat. The last job is a change to the scatter, and then going back on it.
CHATS = [
    [("chair", "Make me a wooden chair that I can use in Godot.")],
    [("bracket", "I need an L-shaped wall bracket to 3D print: 60 by 40 mm, 40 mm wide, with four screw holes.")],
    [("robot", "Make a simple rigged robot with a looping walk cycle, for Unity.")],
    [
        ("scatter", "Scatter rocks over a 10 m ground with Geometry Nodes, with a slider for their density."),
        ("back", "Make the rocks twice as big, and red."),
        ("back", "No, I liked it better before. Go back one step."),
    ],
]


async def chat(jobs, out):
    session, scenes = Session(out / jobs[0][0]), []
    try:
        await session.connection.connect(Wanted(engine=True))
        for job, request in jobs:
            run, link = await session.send(request), session.connection.link
            faults = (await link.call(Observe("*", "sound"))).message["result"]["faults"]
            materials = read_glb(out / jobs[0][0] / "scene.glb").get("materials", [])
            calls = run.metrics
            scenes.append(((await link.call(Overview())).message["result"], materials))
            colours = [each.get("pbrMetallicRoughness", {}) for each in materials]
            faults += ["A GLB material is white."] * any(
                not {"baseColorFactor", "baseColorTexture"} & set(each) for each in colours
            )
            faults += ["It is not back as it was."] * (len(scenes) == 3 and scenes[2] != scenes[0])
            print(
                f"| {job} | {run.turn.ending} | {calls.tool_calls} | {calls.tool_failures} | {' '.join(faults)} |",
                flush=True,
            )
    finally:
        await session.close(work_is_saved=True)


if __name__ == "__main__":
    print("| Job | Ending | Tool calls | Failed calls | Faults |\n|---|---|--:|--:|---|")
    for jobs in CHATS:
        asyncio.run(chat(jobs, Path(sys.argv[1])))
