"""`meshwright export`."""

import asyncio
import json
from argparse import Namespace

from meshwright.blender.discovery import Target
from meshwright.blender.engine import Engine
from meshwright.cli.terminal import complain, plain
from meshwright.core.errors import UserError
from meshwright.core.events import on_quit_signals
from meshwright.session import exports
from meshwright.store.settings import load_settings
from meshwright_bridge.api.file_operations import Export, Scope


async def export(options: Namespace) -> int:
    work = asyncio.create_task(_perform(options))
    on_quit_signals(work.cancel)
    try:
        done = await work
    except (UserError, asyncio.CancelledError) as error:
        if options.json:
            print(json.dumps({"ok": False, "errors": [str(error) or "Stopped."], "files": []}))
        if work.cancelled():
            return 130
        raise
    if options.json:
        print(json.dumps({"ok": True, "errors": []} | done.model_dump()))
        return 0
    print(plain("\n".join([*(f"Saved {file}" for file in done.files), done.figures(), *done.notes])))
    for warning in done.warnings:
        complain(warning)
    return 0


async def _perform(options: Namespace) -> exports.Exported:
    scope: Scope = "collection" if options.collection else "selection" if options.selection else "scene"
    out = options.out.absolute()
    order = Export(
        options.preset, str(out), scope, options.collection, options.lods, options.collision, options.replace
    )
    engine = Engine(options.file, load_settings().blender)
    target = Target(engine.id)
    engine.start()
    try:
        await engine.ready()
        return await exports.export(await target.link(), order)
    finally:
        target.close()
        await engine.stop()
