"""Runs a command, and turns its failure into a message and an exit code."""

import asyncio
import io
import sys
from argparse import Namespace

from meshwright.blender.addon import install_addon
from meshwright.blender.installed import require_blender
from meshwright.core.errors import UserError
from meshwright.core.logs import start_logging
from meshwright.store.settings import load_settings


def run_command(options: Namespace) -> int:
    start_logging(options.command)
    if isinstance(sys.stdout, io.TextIOWrapper) and options.command != "mcp":
        sys.stdout.reconfigure(errors="replace")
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
    if options.command == "export":
        from meshwright.cli.export import export

        return await export(options)
    if options.command == "bench":
        from meshwright.cli.bench import bench

        return await bench(options)
    if options.command == "doctor":
        from meshwright.cli.doctor import doctor

        return await doctor()
    executable = await require_blender(options.blender or load_settings().blender)
    await install_addon(executable)
    print(f"The add-on is installed and enabled in {executable}. If Blender is open, restart it.")
    return 0
