"""Helpers for tests of the session and the window."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager

from meshwright.session.connection import Wanted
from meshwright.session.session import Session
from meshwright.store.chats import Notice
from meshwright_bridge.api.operations import ExecuteCode


def in_loop(test):
    @functools.wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(test(*arguments, **keywords))

    return run


async def until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        await asyncio.sleep(0.01)
    return value


@asynccontextmanager
async def connected(instance=None, **options):
    """A session on that Blender, or else on an engine of its own."""
    session = Session(**options)
    session.connection.in_window = True
    try:
        await session.connection.connect(Wanted(engine=instance is None, instance=instance and instance.id))
        yield session
    finally:
        await session.close()


def change(session, **settings):
    return session.change_settings(session.settings.model_copy(update=settings))


async def names(session):
    reply, _ = await session.connection.link.call(ExecuteCode("result = sorted(bpy.data.objects.keys())"))
    return reply["result"]


def notices(run):
    return " ".join(entry.text for entry in run.turn.entries if isinstance(entry, Notice))


def add(name):
    return f"bpy.ops.mesh.primitive_cube_add()\nbpy.context.object.name = {name!r}"


# Spends minutes inside one C call that holds the interpreter lock.
NATIVE_HANG = "import re\nre.match('(a*)*b', 'a' * 40)"
