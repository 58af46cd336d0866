"""The add-on inside an installed Blender: whether it is there, and putting it there."""

import asyncio
import re
import tempfile
from enum import Enum, auto
from pathlib import Path

from meshwright.blender.addon_files import fingerprint, reachable_boot_script, write_addon_zip
from meshwright.blender.installed import output_of
from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright_bridge.api.files import home
from meshwright_bridge.api.processes import ADDON_REPORT


class AddonState(Enum):
    MISSING = auto()  # Or switched off.
    OUTDATED = auto()
    CURRENT = auto()


async def addon_state(executable: str) -> AddonState:
    boot_script = await asyncio.to_thread(reachable_boot_script)
    _, output = await output_of(executable, "--background", "--python", str(boot_script), "--", "report")
    if not (report := re.search(rf"^{ADDON_REPORT}([^\r\n]+)", output, re.MULTILINE)):
        return AddonState.MISSING
    same = await asyncio.to_thread(lambda: fingerprint(Path(report[1])) == fingerprint())
    return AddonState.CURRENT if same else AddonState.OUTDATED


async def install_addon(executable: str) -> None:
    home().mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.TemporaryDirectory(dir=home()) as folder:  # Not the temp folder, which Flatpak hides from Blender.
        archive = Path(folder) / "meshwright_bridge.zip"
        await asyncio.to_thread(write_addon_zip, archive)
        command = ("--command", "extension", "install-file", "--repo", "user_default", "--enable", str(archive))
        code, output = await output_of(executable, *command)
    if code or not re.search(r"STATUS (Rei|I)nstalled", output):
        raise UserError(tr("Blender could not install the add-on: {cause}").format(cause=output.strip()[-600:]))
