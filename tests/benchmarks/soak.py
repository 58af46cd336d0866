"""Mixed MCP calls and injected faults, checked against a ledger. Linux only.

unshare --map-root-user --mount .venv/bin/python -m tests.benchmarks.soak

The private mount gives it a small disk of its own to fill.
"""

import argparse
import asyncio
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from meshwright.core.errors import UserError
from meshwright.session.connection import Wanted
from meshwright.session.session import Session
from meshwright.store.settings import Settings, save_settings

FAULTS = ["kill Blender", "kill the server", "drop the socket", "fill the disk"]
KEPT_OBJECTS = 20
DROP_SOCKETS = """
import meshwright_bridge.lifecycle as lifecycle
listener = lifecycle._bridge._listener
listener.soon(lambda: [peer.transport.abort() for peer in listener.peers])
"""


def edit(number, middle=""):
    """Two writes with a gap between, so that half an edit would show."""
    return f"""
scene = bpy.context.scene
scene['ledger'] = [*scene.get('ledger', []), {number}]
{middle}
bpy.ops.mesh.primitive_cube_add()
bpy.context.object.name = 'E{number}'
for old in list(scene['ledger'])[-{KEPT_OBJECTS + 1}:-{KEPT_OBJECTS}]:
    bpy.data.meshes.remove(bpy.data.objects[f'E{{old}}'].data)
"""


class Soak:
    def __init__(self, session, disk, seed):
        self.session, self.disk, self.chance = session, disk, random.Random(seed)
        self.ledger, self.tally, self.seen = [], Counter(), set()

    async def call(self, tool, **arguments):
        connection = self.session.connection
        await connection.wait_for_engine()
        return await connection.server.call(tool, arguments)

    async def execute(self, code):
        return await self.call("execute_blender_code", code=code, picture=False)

    async def check(self, uncertain=None):
        read = "result = [list(bpy.context.scene.get('ledger', [])), bpy.data.objects.keys()]"
        for _ in range(20):
            with suppress(UserError):
                if not (result := await self.execute(read)).failed:
                    break
            await asyncio.sleep(0.2)
        ledger, names = result.structured["result"]
        if ledger == [*self.ledger, uncertain]:
            self.ledger.append(uncertain)
        assert ledger == self.ledger, f"Lost or doubled: {ledger[-5:]}, not {self.ledger[-5:]}"
        assert set(names) == {f"E{number}" for number in ledger[-KEPT_OBJECTS:]}, "Half an edit was kept."

    async def ordinary(self, number):
        kind = self.chance.choices(["edit", "failure", "cancel", "undo", "summary", "look"], [40, 15, 5, 8, 30, 2])[0]
        self.tally[kind] += 1
        if kind == "edit":
            assert not (result := await self.execute(edit(number))).failed, result.text
            self.ledger.append(number)
        elif kind == "failure":
            assert (await self.execute(edit(number, "1 / 0"))).failed
        elif kind == "cancel":
            with suppress(TimeoutError):
                await asyncio.wait_for(self.execute(edit(number, "while True: pass")), self.chance.uniform(0, 0.05))
        elif kind == "undo":
            if not (await self.call("undo")).failed:
                self.ledger.pop()
        else:
            assert not (await self.call("look" if kind == "look" else "get_objects_summary")).failed
        await self.check()

    async def fault(self, kind, number):
        self.tally[kind] += 1
        children = self.children()
        if kind == "fill the disk":
            with suppress(OSError), (self.disk / "filler").open("wb", buffering=0) as filler:
                while True:
                    filler.write(bytes(2**20))
            with pytest.raises(UserError, match="could not be written"):
                await self.session.timeline.checkpoint()
        middle = DROP_SOCKETS if kind == "drop the socket" else "import time; time.sleep(0.01)"
        call = asyncio.create_task(self.execute(edit(number, middle)))
        await asyncio.sleep(self.chance.uniform(0, 0.05))  # Before, during or after the edit.
        if kind.startswith("kill"):
            children["engine" if kind == "kill Blender" else "server"].kill()
        acknowledged = False
        with suppress(UserError):
            acknowledged = not (await call).failed
        self.ledger += [number] if acknowledged else []
        if kind == "fill the disk":
            (self.disk / "filler").unlink()
        await asyncio.sleep(0.1)
        await self.check(uncertain=None if acknowledged else number)
        self.tally[
            "edits cut off, and kept whole" if self.ledger[-1:] == [number] else "edits cut off, and absent"
        ] += not acknowledged

    def children(self):
        children = psutil.Process().children()
        self.seen.update(psutil.Process().children(recursive=True))
        assert len(children) == 2, children
        return {"server" if "mcp" in child.cmdline() else "engine": child for child in children}

    def memory(self):
        processes = {"app": psutil.Process()} | self.children()
        return {name: round(processes[name].memory_info().rss / 2**20) for name in sorted(processes)}


async def soak(disk, calls, faults, seed):
    os.environ["MESHWRIGHT_HOME"] = str(disk / "home")
    save_settings(Settings(workspace=str(disk / "workspace")))
    session, started = Session(), time.monotonic()
    run = Soak(session, disk, seed)
    # A restart would hide a leak, so the faults come first and memory is watched in the calm that follows.
    stormy = calls // 2
    plan = dict(zip(run.chance.sample(range(10, stormy), faults), FAULTS * faults, strict=False))
    try:
        await session.connection.connect(Wanted(engine=True))
        for number in range(calls):
            await (run.fault(plan[number], number) if number in plan else run.ordinary(number))
            if number >= stormy and (number + 1) % (calls // 8) == 0:
                print(f"MB after {number + 1} calls: {run.memory()}", flush=True)
    finally:
        await session.close()
    orphans = psutil.wait_procs(run.seen, timeout=5)[1]
    print(
        f"{dict(run.tally)}\n{len(run.ledger)} edits stand, none lost or doubled, in {time.monotonic() - started:.0f} s"
    )
    print(f"{len(orphans)} orphans among {len(run.seen)} processes")
    assert not orphans


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--calls", 2000), ("--faults", 50), ("--seed", 1)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as disk:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "none", disk], check=True)
        try:
            asyncio.run(soak(Path(disk), options.calls, options.faults, options.seed))
        finally:
            subprocess.run(["umount", "--lazy", disk], check=True)


if __name__ == "__main__":
    main()
