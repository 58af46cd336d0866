"""Finding the Blenders that are running, and staying with the right one."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import psutil

from meshwright.blender.link import BlenderError, Link
from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright_bridge.api import PROTOCOL
from meshwright_bridge.api.errors import BridgeError, Code
from meshwright_bridge.api.instances import Instance, instances_folder
from meshwright_bridge.api.processes import ADDON_VERSION

_PROBE_S = 0.5
_ENGINE_RESTART_S = 60


class NoBlender(UserError):
    def __init__(self, message: str, choices: list[Instance]) -> None:
        super().__init__(message)
        self.choices = choices


class OtherAddon(UserError):
    """Blender runs an add-on that this app cannot talk to."""


def addon_mismatch(instance: Instance) -> str:
    """Empty if that Blender runs this app's own version."""
    if (instance.protocol, instance.addon_version) == (PROTOCOL, ADDON_VERSION):
        return ""
    if instance.addon_version in ("", ADDON_VERSION):
        return tr("This Blender has another version of the add-on. Install it again, and restart it.")
    text = tr("This Blender runs add-on {theirs}, and Meshwright is {ours}. Update the add-on, and restart Blender.")
    return text.format(theirs=instance.addon_version, ours=ADDON_VERSION)


async def running() -> list[Instance]:
    """Oldest first, engines included. Files that a dead Blender left behind are cleared away."""
    found = await asyncio.gather(*map(probe, instances_folder().glob("*.json")))
    return sorted(filter(None, found), key=lambda instance: instance.started)


async def open_blenders() -> list[Instance]:
    return _without_engines(await running())


async def probe(path: Path) -> Instance | None:
    try:
        instance = Instance.read(path)
    except (OSError, ValueError, BridgeError):
        return None
    try:
        async with asyncio.timeout(_PROBE_S):
            link = await Link.open(instance)
            try:
                await link.request({"type": "hello"})
            finally:
                link.close()
        return instance
    except TimeoutError:
        if psutil.pid_exists(instance.pid):
            return instance  # Alive, and deep in a native call.
    except BlenderError:
        if psutil.pid_exists(instance.pid):
            return None
    except OSError:
        pass
    with suppress(OSError, ValueError, BridgeError):
        if Instance.read(path) == instance:  # A restarted engine writes the same file.
            path.unlink()
    return None


class Target:
    """One Blender: the one named, or else the only one open.

    Once chosen, it is followed through restarts, and never swapped for one that was open beside it.
    """

    def __init__(self, wanted: str | None = None, among: Callable[[], Awaitable[list[Instance]]] = running) -> None:
        self._wanted, self._among = wanted, among
        self._link: Link | None = None
        self._lost_at = 0.0
        self._lock = asyncio.Lock()

    async def link(self) -> Link:
        async with self._lock:
            if self._link is None or self._link.closed:
                instance = await self._find()
                if instance.protocol != PROTOCOL:
                    raise OtherAddon(addon_mismatch(instance))
                try:
                    self._link = await Link.open(instance)
                except OSError:
                    raise NoBlender("Blender closed just now.", []) from None
                self._link.lost.connect(self._lost)
                await self._link.request({"type": "subscribe"}, _ENGINE_RESTART_S)
            return self._link

    def close(self) -> None:
        if self._link:
            self._link.close()

    def _lost(self) -> None:
        self._lost_at = time.time()

    async def _find(self) -> Instance:
        if self._link is None:
            return self._first(await self._among())
        last = self._link.instance
        if last.kind != "engine":
            return self._successor(last, await self._among())
        for _ in range(_ENGINE_RESTART_S * 20):
            if instance := await probe(last.path):
                return instance
            await asyncio.sleep(0.05)
        raise BlenderError(tr("The built-in engine stopped and did not come back."), Code.DISCONNECTED)

    def _first(self, everything: list[Instance]) -> Instance:
        choices = _without_engines(everything)
        if self._wanted:
            named = [each for each in everything if each.id == self._wanted]
            named = named or [each for each in choices if self._wanted in (each.file, each.file_name)]
            if len(named) == 1:
                return named[0]
            raise NoBlender(f"{self._wanted!r} does not name one open Blender. {_listing(choices)}", choices)
        if len(choices) == 1:
            return choices[0]
        if choices:
            raise NoBlender(f"Several Blenders are open, so pick one with --instance. {_listing(choices)}", choices)
        raise NoBlender(
            "No Blender with the Meshwright add-on is open. "
            "Open one (`meshwright install-addon` sets it up), or use --engine to work without.",
            choices,
        )

    def _successor(self, last: Instance, everything: list[Instance]) -> Instance:
        choices = _without_engines(everything)
        restarted = [each for each in choices if each.started > self._lost_at]
        for matches in (
            [each for each in choices if each.id == last.id],
            [each for each in choices if last.file and each.file == last.file],
            [each for each in restarted if not (each.file and self._wanted)],
        ):
            if len(matches) == 1:
                return matches[0]
        raise NoBlender(f"The Blender with {last.file_name} has closed. Open it again to carry on.", choices)


def _without_engines(everything: list[Instance]) -> list[Instance]:
    return [each for each in everything if each.kind != "engine"]


def _listing(choices: list[Instance]) -> str:
    return "Open now: " + (", ".join(f"{each.id} ({each.file_name})" for each in choices) or "none") + "."
