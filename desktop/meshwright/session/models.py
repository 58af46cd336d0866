"""Reaching the model, whose SDK is too slow to load on the window's thread."""

from typing import TYPE_CHECKING

from meshwright.core.events import in_daemon_thread, load_in_background
from meshwright.store.keys import Credential

if TYPE_CHECKING:
    from meshwright.agent.claude import Claude


async def load_claude() -> None:
    await load_in_background("meshwright.agent.claude")


async def open_claude(credential: Credential, model: str) -> "Claude":
    await load_claude()
    from meshwright.agent.claude import Claude

    return await in_daemon_thread(lambda: Claude(credential, model))  # It loads certificates.


async def try_key(credential: Credential, model: str) -> None:
    """Raises what a real message would: a wrong key, no credit, or no such model."""
    claude = await open_claude(credential, model)
    try:
        await claude.try_out()
    finally:
        await claude.close()
