"""API keys and other secrets. They live in the OS keyring, or else in memory, and never in a file."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from urllib.parse import urlsplit

from meshwright.core.errors import UserError
from meshwright.core.events import in_daemon_thread
from meshwright.core.logs import keep_out_of_logs
from meshwright.core.text import tr

ANTHROPIC_URL = "https://api.anthropic.com"
ADDRESSES = {"anthropic": ANTHROPIC_URL, "openai": "https://api.openai.com/v1"}
NO_KEY = "not-needed"
"""The SDKs insist on one."""
_SERVICE = "Meshwright"


@dataclass(frozen=True)
class Credential:
    """A key, and the only address that it may be sent to."""

    key: str = field(repr=False)
    base_url: str = ANTHROPIC_URL

    def __post_init__(self) -> None:
        keep_out_of_logs(self.key)

    @staticmethod
    def as_typed(key: str, base_url: str = "") -> "Credential":
        key = key.strip(" \t\r\n\"'\u00a0\u200b\ufeff")
        if not key or not key.isascii() or not key.isprintable() or " " in key:
            raise UserError(tr("That is not an API key: a key has no spaces or special characters. Copy it again."))
        base_url = base_url.strip().rstrip("/") or ANTHROPIC_URL
        with suppress(ValueError):
            if (address := urlsplit(base_url)).scheme in ("http", "https") and address.hostname:
                return Credential(key, base_url)
        raise UserError(tr("The API address must start with https:// or http://."))


class Keys:
    """Keyring calls run on a thread, because a locked keyring waits for the user without limit."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}

    async def find(self, provider: str = "anthropic") -> Credential | None:
        with suppress(ValueError, TypeError):
            return Credential(**json.loads(await self.find_secret(provider)))
        return from_environment(provider)

    async def keep(self, credential: Credential, provider: str = "anthropic") -> bool:
        return await self.keep_secret(provider, json.dumps(asdict(credential)))

    async def find_secret(self, name: str) -> str:
        """Empty if there is none."""
        if not self._known.get(name) and (stored := await in_daemon_thread(lambda: _read(name))):
            self._known[name] = self._known.get(name) or stored
        return self._known.get(name, "")

    async def keep_secret(self, name: str, secret: str) -> bool:
        """False if there is no working keyring, and it lasts only until the app closes."""
        self._known[name] = secret
        return await in_daemon_thread(lambda: _write(name, secret))

    async def forget(self, name: str = "anthropic") -> None:
        self._known.pop(name, None)
        await in_daemon_thread(lambda: _delete(name))


def from_environment(provider: str) -> Credential | None:
    key, token, address = (
        os.environ.get(f"{provider.upper()}_{name}") for name in ("API_KEY", "AUTH_TOKEN", "BASE_URL")
    )
    if provider == "openai" and address:
        key = key or NO_KEY
    return Credential.as_typed(key, address or ADDRESSES[provider]) if (key := key or token) else None


# Besides KeyringError, the back ends let through whatever D-Bus or the OS raises.


def _read(name: str) -> str | None:
    import keyring

    with suppress(Exception):
        return keyring.get_password(_SERVICE, name)
    return None


def _write(name: str, secret: str) -> bool:
    import keyring

    with suppress(Exception):
        keyring.set_password(_SERVICE, name, secret)
    return _read(name) == secret  # The null back end takes a key and keeps nothing.


def _delete(name: str) -> None:
    import keyring

    with suppress(Exception):
        keyring.delete_password(_SERVICE, name)
