"""Keeps the add-on in step with the app, in each Blender where the user has it switched on."""

import asyncio
from contextlib import suppress

from meshwright.blender.addon import AddonState, addon_state, install_addon
from meshwright.blender.addon_files import fingerprint
from meshwright.blender.installed import OLDEST, all_installed, check_choice
from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.session.session import Session
from meshwright_bridge.api.files import home, write_atomically


class AddonUpdates:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._one_at_a_time = asyncio.Lock()

    async def follow_the_app(self) -> None:
        """Once for each version of the app, since asking a Blender means starting it."""
        note, ours = home() / "addon-checked", (await asyncio.to_thread(fingerprint)).encode()
        if not note.exists() or note.read_bytes() != ours:
            await self._update()
            await asyncio.to_thread(write_atomically, note, ours)

    async def update_now(self) -> None:
        self._session.news.emit(tr("Updating the add-on…"))
        if not await self._update():
            self._session.news.emit(
                tr("Restart Blender. If that does not help, choose it under Help > Set up Meshwright.")
            )

    async def _update(self) -> bool:
        updated = []
        async with self._one_at_a_time:
            blenders = {each.program: each for each in await all_installed() if each.version >= OLDEST}
            if chosen := self._session.settings.blender:
                with suppress(UserError):  # It has gone, which is said when it is needed.
                    blender = await check_choice(chosen)
                    blenders[blender.program] = blender
            for program, blender in blenders.items():
                if await addon_state(program) is AddonState.OUTDATED:
                    await install_addon(program)
                    updated.append(blender.name)
        if updated:
            news = tr("The add-on in {blenders} is now up to date. If Blender is open, restart it.")
            self._session.news.emit(news.format(blenders=", ".join(updated)))
        return bool(updated)
