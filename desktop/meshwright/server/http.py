"""Streamable HTTP, on this computer alone and for those who have the token."""

import hmac
import os
import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp.server import Server

from meshwright.core.errors import UserError
from meshwright_bridge.api.files import home, write_atomically

TOKEN_VARIABLE = "MESHWRIGHT_MCP_TOKEN"
_SHORTEST_TOKEN, _GOODBYE_S = 16, 2


def token_file() -> Path:
    return home() / "mcp-token"


def lasting_token() -> str:
    """The same at every start, so that a client is set up once."""
    if token := os.environ.get(TOKEN_VARIABLE, "").strip():
        return token
    if not token_file().exists():
        write_atomically(token_file(), secrets.token_urlsafe(32).encode())
    return token_file().read_text("utf-8-sig").strip()


async def serve_http(
    server: Server[Any], port: int, token: str, listening: Callable[[str], object] = lambda _url: None
) -> None:
    """Until it is cancelled or interrupted. With port 0 it takes a free one. `listening` is given the address."""
    import uvicorn  # The other transports start without it.
    from mcp.server.transport_security import TransportSecuritySettings
    from starlette.responses import JSONResponse

    if len(token) < _SHORTEST_TOKEN:
        raise UserError(f"The token must have at least {_SHORTEST_TOKEN} characters.")
    with _listen(port) as listener:
        hosts = [f"{host}:{listener.getsockname()[1]}" for host in ("127.0.0.1", "localhost")]
        security = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=[f"http://{host}" for host in hosts])
        application = server.streamable_http_app(transport_security=security)
        refusal = JSONResponse({"error": "The bearer token is missing or wrong."}, 401, {"WWW-Authenticate": "Bearer"})

        async def guarded(scope: Any, receive: Any, send: Any) -> None:
            scheme, _, given = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
            is_known = scheme.lower() == b"bearer" and hmac.compare_digest(given.strip(), token.encode())
            await (application if is_known else refusal)(scope, receive, send)

        config = uvicorn.Config(
            guarded, lifespan="off", ws="none", log_config=None, timeout_graceful_shutdown=_GOODBYE_S
        )
        web = uvicorn.Server(config)
        async with server.session_manager.run():
            listening(f"http://{hosts[0]}/mcp")
            try:
                await web.serve([listener])
            finally:
                if web.started and not web.should_exit:  # It was cancelled.
                    await web.shutdown()


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise UserError(f"Port {port} cannot be used ({error}). Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio leaves it off on a socket made like this.
    return listener
