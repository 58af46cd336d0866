"""Reaching the model, whose SDK is too slow to load on the window's thread."""

import sys

from meshwright.agent.model import Provider
from meshwright.core.events import in_daemon_thread, load_in_background
from meshwright.store.keys import Credential
from meshwright.store.settings import Settings

_PROVIDERS = {
    "anthropic": ("meshwright.agent.claude", "Claude"),
    "openai": ("meshwright.agent.compatible", "Compatible"),
}


async def load_sdk(settings: Settings) -> None:
    await load_in_background(_PROVIDERS[settings.provider][0])


async def open_model(credential: Credential, settings: Settings) -> Provider:
    await load_sdk(settings)
    module, name = _PROVIDERS[settings.provider]
    provider: Provider = await in_daemon_thread(lambda: getattr(sys.modules[module], name)(credential, settings))
    return provider


async def try_key(credential: Credential, settings: Settings) -> None:
    """Raises what a real message would: a wrong key, no credit, or no such model."""
    provider = await open_model(credential, settings)
    try:
        await provider.try_out()
    finally:
        await provider.close()


async def list_models(credential: Credential, settings: Settings) -> list[str]:
    provider = await open_model(credential, settings)
    try:
        return await provider.models()
    finally:
        await provider.close()
