"""Hooks for the HTTP client of either SDK, which correct two of their habits."""

import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from meshwright.agent.failures import retry_after
from meshwright.core.errors import UserError
from meshwright.store.keys import Credential, from_environment

_LONGEST_RETRY_WAIT_S = 20


def hooks(credential: Credential, provider: str) -> dict[str, list[Callable[[Any], Awaitable[None]]]]:
    async def no_foreign_headers(request: Any) -> None:
        """They send these to every address, though they may hold the key to another."""
        for line in os.environ.get(f"{provider.upper()}_CUSTOM_HEADERS", "").splitlines():
            name = line.partition(":")[0].strip().lower()
            if request.headers.pop(name, None) and name == "authorization":
                request.headers[name] = f"Bearer {credential.key}"

    is_the_environments = False
    with suppress(UserError):  # A broken variable is no reason to refuse a stored key.
        is_the_environments = credential == from_environment(provider)
    return {"request": [] if is_the_environments else [no_foreign_headers], "response": [_no_long_waits]}


async def _no_long_waits(response: Any) -> None:
    """They would obey a long Retry-After in silence, which looks like a hang."""
    if retry_after(response) > _LONGEST_RETRY_WAIT_S:
        response.headers["x-should-retry"] = "false"
