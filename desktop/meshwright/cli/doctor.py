"""`meshwright doctor`."""

import asyncio

from meshwright.blender.installed import DOWNLOAD_PAGE
from meshwright.cli.terminal import plain
from meshwright.core.paths import log_file
from meshwright.session.doctor import CHECKS, Check, Fix, Level
from meshwright.store.keys import Keys
from meshwright.store.settings import readable_settings

_MARKS = {Level.GOOD: "ok", Level.NOTE: "note", Level.PROBLEM: "PROBLEM"}


async def doctor() -> int:
    settings, keys = readable_settings(), Keys()

    async def report(check: Check) -> Level:
        """Each as soon as it is known."""
        finding = await check.run(settings, keys)
        advice = f"\n{'':9}{_advice(finding.fix)}" if finding.fix else ""
        print(plain(f"{_MARKS[finding.level]:9}{check.title}: {finding.text}{advice}"), flush=True)
        return finding.level

    return int(Level.PROBLEM in await asyncio.gather(*map(report, CHECKS)))


def _advice(fix: Fix) -> str:
    return {
        Fix.GET_BLENDER: f"Get it from {DOWNLOAD_PAGE}",
        Fix.INSTALL_ADDON: "Run: meshwright install-addon",
        Fix.LAUNCH: "Open Blender, or press Launch Blender in the app.",
        Fix.SETTINGS: "Change it in the app, under File > Settings.",
        Fix.LOGS: f"The logs are in {log_file('server').parent}",
    }[fix]
