"""`meshwright mcp`."""

import asyncio
from argparse import Namespace

from meshwright.blender.discovery import Target
from meshwright.blender.engine import Engine
from meshwright.server.serve import serve_stdio
from meshwright.server.tools import Policy, Toolbox
from meshwright.store.checkpoints import prune
from meshwright.store.settings import readable_settings
from meshwright_bridge.api.permissions import Grant


async def serve(options: Namespace) -> int:
    grants = tuple(Grant(permission, reach="any") for permission in options.allow)
    policy = Policy(options.workspace and options.workspace.absolute(), grants)
    engine = Engine(blender=readable_settings().blender) if options.engine else None
    target = Target(engine.id if engine else options.instance)
    if engine:
        engine.start()
    try:
        await serve_stdio(Toolbox(target, policy, engine))
    finally:
        target.close()
        if engine:
            await engine.stop()
            await asyncio.to_thread(prune, readable_settings().checkpoint_megabytes)
    return 0
