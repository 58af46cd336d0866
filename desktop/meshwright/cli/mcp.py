"""`meshwright mcp`."""

import os
import signal
import sys
from argparse import Namespace

from meshwright.embed import open_server, serve_http, serve_stdio
from meshwright.server.http import TOKEN_VARIABLE, lasting_token, token_file


async def serve(options: Namespace) -> int:
    choices = {name: getattr(options, name) for name in ("engine", "instance", "workspace", "allow", "all_tools")}
    async with open_server(**choices, _for_the_app=options.for_the_app) as server:
        if options.http is None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # Nothing else ends the thread that reads standard input.
            await serve_stdio(server)
        else:
            await serve_http(server, options.http, lasting_token(), _announce)
    return 0


def _announce(url: str) -> None:
    place = TOKEN_VARIABLE if os.environ.get(TOKEN_VARIABLE, "").strip() else token_file()
    print(f"Serving {url} to clients that send the bearer token in {place}", file=sys.stderr, flush=True)
