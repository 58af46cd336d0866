"""The checks of `meshwright doctor`, each with a button for its fix."""

import asyncio
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from meshwright.blender.addon import install_addon
from meshwright.blender.installed import DOWNLOAD_PAGE, require_blender
from meshwright.core.errors import UserError
from meshwright.core.paths import log_file
from meshwright.core.text import tr
from meshwright.session.connection import Wanted
from meshwright.session.doctor import CHECKS, Check, Finding, Fix, Level
from meshwright.session.session import Session
from meshwright.ui.setup.dialog import Dialog
from meshwright.ui.setup.settings_dialog import SettingsDialog
from meshwright.ui.widgets import button, clear, column, label, open_page, restyle, row, show_folder, spawn_for

_MARKS = {Level.GOOD: ("✓", "good"), Level.NOTE: ("●", "busy"), Level.PROBLEM: ("✕", "error")}


class DoctorDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Check the set-up"))
        self._session, self._list = session, column(spacing=6)
        self.rows: dict[str, CheckRow] = {}
        buttons = row(None, button(tr("Check again"), self._check), button(tr("Close"), self.accept, "primary"))
        self.setLayout(column(self._list, None, buttons, margin=(18, 16)))
        self._check()

    def _check(self) -> None:
        clear(self._list)
        for check in CHECKS:
            self.rows[check.title] = CheckRow(check, self._session, self._mend)
            self._list.addWidget(self.rows[check.title])

    def _mend(self, fix: Fix, where: "CheckRow") -> None:
        match fix:
            case Fix.GET_BLENDER:
                open_page(DOWNLOAD_PAGE)
            case Fix.LOGS:
                show_folder(log_file("app").parent)
            case Fix.SETTINGS:
                settings = SettingsDialog(self._session, self)
                settings.accepted.connect(self._check)
                settings.open()
            case _:
                where.show_finding(None)
                spawn_for(self, self._session.tasks, partial(self._work_on, fix, where))

    async def _work_on(self, fix: Fix, where: "CheckRow") -> None:
        session = self._session

        async def work() -> UserError | None:
            try:
                if fix is Fix.LAUNCH:
                    await session.switch_blender(Wanted())
                else:
                    await install_addon(await require_blender(session.settings.blender))
            except UserError as error:
                return error
            return None

        if (error := await asyncio.shield(session.tasks.spawn(work()))) and where in self.rows.values():
            where.show_finding(Finding(Level.PROBLEM, str(error), fix))
        else:
            self._check()


class CheckRow(QFrame):
    def __init__(self, check: Check, session: Session, mend: Callable[[Fix, "CheckRow"], None]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.finding: Finding | None = None
        self._mark, self.text = label(wrap=False), label(style="muted")
        self._mark.setFixedWidth(16)
        self.fix_button = button(
            "", lambda: mend(self.finding.fix, self) if self.finding and self.finding.fix else None
        )
        layout = row(self._mark, self.fix_button, margin=(10, 7))
        layout.insertLayout(1, column(label(tr(check.title), "title", wrap=False), self.text, spacing=1), 1)
        self.setLayout(layout)
        self.show_finding(None)

        async def examine() -> None:
            self.show_finding(await check.run(session.settings, session.keys))

        spawn_for(self, session.tasks, examine)

    def show_finding(self, finding: Finding | None) -> None:
        self.finding = finding
        mark, style = _MARKS[finding.level] if finding else ("…", "muted")
        self._mark.setText(mark)
        restyle(self._mark, style)
        self.text.setText(finding.text if finding else tr("Working…"))
        verbs = {
            Fix.GET_BLENDER: tr("Get Blender"),
            Fix.INSTALL_ADDON: tr("Install the add-on"),
            Fix.LAUNCH: tr("Launch Blender"),
            Fix.SETTINGS: tr("Settings"),
            Fix.LOGS: tr("Open the logs"),
        }
        self.fix_button.setText(verbs[finding.fix] if finding and finding.fix else "")
        self.fix_button.setVisible(bool(self.fix_button.text()))
