"""The ways to reach a server: a subprocess, streamable HTTP, or the older HTTP with server-sent events."""

import os
import re
import shlex
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import urlsplit

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.hub.channel import Way
from meshwright_bridge.api.processes import child_environment

# Another maker's server is given these, and none of the other variables, where people keep their tokens.
_PASSED_ON = re.compile(
    r"PATH|PATHEXT|LANG|LC_\w+|TMPDIR|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\w+|BLENDER_\w+"
    r"|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS",
    re.IGNORECASE,
)
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_CONNECT_S, _GOODBYE_S, _LARGEST_EVENT = 10, 2, 64 * 2**20


def subprocess(command: list[str], environment: dict[str, str], folder: str = "") -> Way:
    def way(log: TextIO) -> Any:
        import mcp

        program, *arguments = command
        parameters = mcp.StdioServerParameters(
            command=program, args=arguments, env=environment, cwd=folder or None, encoding_error_handler="replace"
        )
        return mcp.stdio_client(parameters, errlog=log)

    return way


def command_line(command: str, arguments: list[str], environment: dict[str, str], folder: str = "") -> list[str]:
    """People also put arguments in the command, and start paths with a tilde."""

    def find(program: str) -> str | None:
        path = os.path.expanduser(program)  # noqa: PTH111  (Path would drop a leading "./".)
        is_relative = folder and Path(path).name != path
        return shutil.which(Path(folder, path) if is_relative else path, path=environment.get("PATH"))

    first, *more = [command] if find(command) else words(command) or [command]
    if not (program := find(first)):
        text = tr("The program {name} was not found. Install it, or give its whole path.")
        raise UserError(text.format(name=first))
    rest = (str(Path(each).expanduser()) if each.startswith("~/") else each for each in (*more, *arguments))
    return [str(Path(program).absolute()), *rest]


def words(line: str) -> list[str]:
    """Quotes hold a word together. A backslash is part of a path."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise UserError(tr("A quotation mark is not closed in: {line}").format(line=line)) from None


def modest_environment() -> dict[str, str]:
    return {name: value for name, value in child_environment().items() if _PASSED_ON.fullmatch(name)}


def http(url: str, headers: dict[str, str], *, events: bool) -> Way:
    async def limit_the_goodbye(request: Any) -> None:
        if request.method == "DELETE":  # Or a frozen server would keep the app from closing.
            request.extensions["timeout"] = dict.fromkeys(("connect", "read", "write", "pool"), _GOODBYE_S)

    async def explain_a_refusal(response: Any) -> None:
        if response.status_code in (401, 403):
            text = tr("It refused the key (HTTP {status}). Check its headers.")
            raise UserError(text.format(status=response.status_code))

    def make_client(**_defaults: object) -> Any:
        import httpx2

        is_local = urlsplit(url).hostname in _LOOPBACK  # A proxy cannot reach it, and should not see its token.
        return httpx2.AsyncClient(
            headers=headers,
            timeout=httpx2.Timeout(None, connect=_CONNECT_S),
            trust_env=not is_local,
            event_hooks={"request": [limit_the_goodbye], "response": [explain_a_refusal]},
        )

    @asynccontextmanager
    async def way(_log: TextIO) -> AsyncIterator[Any]:
        from mcp.client.sse import sse_client
        from mcp.client.streamable_http import streamable_http_client

        if events:
            async with sse_client(url, httpx_client_factory=make_client, max_sse_event_size=_LARGEST_EVENT) as streams:  # type: ignore[arg-type]
                yield streams
        else:
            async with (
                make_client() as client,
                streamable_http_client(url, http_client=client, max_sse_event_size=_LARGEST_EVENT) as streams,
            ):
                yield streams

    return way
