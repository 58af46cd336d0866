"""Runs a command, and turns its failure into a message and an exit code."""

import asyncio
import sys
from argparse import Namespace

from meshwright.blender.installed import install_addon, require_blender
from meshwright.core.errors import UserError
from meshwright.core.logs import start_logging
from meshwright.store.settings import load_settings


def run_command(options: Namespace) -> int:
    start_logging(options.command)
    try:
        return asyncio.run(_dispatch(options))
    except UserError as error:
        print(f"meshwright: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


async def _dispatch(options: Namespace) -> int:
    # Each imports only what it needs, since the server's start is part of every connection.
    if options.command == "mcp":
        from meshwright.cli.mcp import serve

        return await serve(options)
    if options.command == "run":
        from meshwright.cli.run import run

        return await run(options)
    executable = await require_blender(options.blender or load_settings().blender)
    await install_addon(executable)
    print(f"The add-on is installed and enabled in {executable}. If Blender is open, restart it.")
    return 0
