"""What is wrong with the set-up, and how to mend it: for `meshwright doctor` and the window alike."""

import asyncio
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from meshwright.blender import discovery, neighbours
from meshwright.blender.addon import AddonState, addon_state
from meshwright.blender.installed import OLDEST, all_installed, check_choice, find_blender
from meshwright.core.errors import UserError
from meshwright.core.text import tr, tr_later
from meshwright.session.connection import server_connection
from meshwright.session.models import try_key
from meshwright.store.keys import Keys
from meshwright.store.settings import Settings, load_settings
from meshwright_bridge.api.files import home

_LITTLE_ROOM = 500 * 2**20


class Level(Enum):
    GOOD = auto()
    NOTE = auto()  # The app works, and could work better.
    PROBLEM = auto()


class Fix(Enum):
    GET_BLENDER = auto()
    INSTALL_ADDON = auto()
    LAUNCH = auto()
    SETTINGS = auto()
    LOGS = auto()


@dataclass(frozen=True)
class Finding:
    level: Level
    text: str
    fix: Fix | None = None


@dataclass(frozen=True)
class Check:
    title: str
    examine: Callable[[Settings, Keys], Awaitable[Finding]]
    fix: Fix
    """For when it raises."""

    async def run(self, settings: Settings, keys: Keys) -> Finding:
        try:
            return await self.examine(settings, keys)
        except UserError as error:
            return Finding(Level.PROBLEM, str(error), self.fix)


async def _blender(settings: Settings, _keys: Keys) -> Finding:
    found = [await check_choice(settings.blender)] if settings.blender else await all_installed()
    if not found:
        return Finding(
            Level.NOTE, tr("None was found. Install 4.5 or later, or say where it is in Settings."), Fix.GET_BLENDER
        )
    if found[0].version < OLDEST:
        text = tr("{name} is too old. Install 4.5 or later.").format(name=found[0].name)
        return Finding(Level.PROBLEM, text, Fix.GET_BLENDER)
    return Finding(Level.GOOD, f"{found[0].name}, {found[0].program}")


async def _addon(settings: Settings, _keys: Keys) -> Finding:
    if not (program := await find_blender(settings.blender)):
        return Finding(Level.NOTE, tr("There is no Blender to install it in."))
    match await addon_state(program):
        case AddonState.MISSING:
            text = tr("It is not installed, or is switched off. Only a Blender launched from Meshwright connects.")
            return Finding(Level.NOTE, text, Fix.INSTALL_ADDON)
        case AddonState.OUTDATED:
            return Finding(Level.PROBLEM, tr("It is from another version of Meshwright."), Fix.INSTALL_ADDON)
    return Finding(Level.GOOD, tr("It is installed and up to date."))


async def _open_blenders(_settings: Settings, _keys: Keys) -> Finding:
    running = await discovery.open_blenders()
    if stale := [each.file_name for each in running if discovery.addon_mismatch(each)]:
        text = tr("{files} runs another version of the add-on. Install it again, and restart that Blender.")
        return Finding(Level.PROBLEM, text.format(files=", ".join(stale)), Fix.INSTALL_ADDON)
    if not running:
        text = tr("None answers. If one is open, restart it once the add-on is installed.")
        return Finding(Level.NOTE, text, Fix.LAUNCH)
    return Finding(Level.GOOD, ", ".join(f"{each.file_name} (Blender {each.blender_version})" for each in running))


async def _other_addons(_settings: Settings, _keys: Keys) -> Finding:
    port = neighbours.usual_port()
    if occupant := await neighbours.occupant(port):
        text = tr("Port {port} is held by {occupant}. Meshwright uses a port of its own, so both can run.")
        return Finding(Level.GOOD, text.format(port=port, occupant=occupant))
    return Finding(Level.GOOD, tr("Nothing holds port {port}.").format(port=port))


async def _key(settings: Settings, keys: Keys) -> Finding:
    if not (credential := await keys.find(settings.provider)):
        return Finding(Level.PROBLEM, tr("None is set. The chat needs one, and the rest works without."), Fix.SETTINGS)
    await try_key(credential, settings)
    return Finding(Level.GOOD, tr("It works with {model}.").format(model=settings.model))


async def _server(_settings: Settings, _keys: Keys) -> Finding:
    server = server_connection([])
    try:
        return Finding(Level.GOOD, tr("It starts, and offers {count} tools.").format(count=len(await server.tools())))
    finally:
        await server.close()


async def _files(settings: Settings, _keys: Keys) -> Finding:
    load_settings(set_aside=False)
    for folder in (settings.workspace_folder(), home()):
        if await asyncio.to_thread(_free_bytes, folder) < _LITTLE_ROOM:
            text = tr("The disk that holds {folder} is nearly full. Free some room, or edits may be refused.")
            return Finding(Level.PROBLEM, text.format(folder=folder))
    return Finding(Level.GOOD, tr("Results go to {folder}.").format(folder=settings.workspace_folder()))


def _free_bytes(folder: Path) -> int:
    try:
        existing = next((each for each in (folder, *folder.parents) if each.exists()), folder)
        tempfile.TemporaryFile(dir=existing).close()
        return shutil.disk_usage(existing).free
    except OSError as error:
        raise UserError(
            tr("{folder} cannot be written to: {cause}.").format(folder=folder, cause=error.strerror)
        ) from None


CHECKS = (
    Check(tr_later("Blender"), _blender, Fix.SETTINGS),
    Check(tr_later("Add-on"), _addon, Fix.SETTINGS),
    Check(tr_later("Open Blenders"), _open_blenders, Fix.LAUNCH),
    Check(tr_later("Other add-ons"), _other_addons, Fix.LOGS),
    Check(tr_later("API key"), _key, Fix.SETTINGS),
    Check(tr_later("Tool server"), _server, Fix.LOGS),
    Check(tr_later("Folders"), _files, Fix.SETTINGS),
)
