"""The first run: Blender, its add-on and a key, or a recorded example that needs none of them."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from meshwright.blender.addon import AddonState, addon_state, install_addon
from meshwright.blender.installed import DOWNLOAD_PAGE, OLDEST, Installed, all_installed, check_choice
from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.session.session import Session
from meshwright.ui.setup.dialog import Dialog
from meshwright.ui.setup.key_form import KeyForm
from meshwright.ui.setup.settings_dialog import SettingsDialog
from meshwright.ui.widgets import button, choose_files, column, label, named, open_page, panel, restyle, row, spawn_for


class WelcomeDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Set up Meshwright"))
        self._session = session
        self.blenders = named(QComboBox(placeholderText=tr("Looking for Blender…")), tr("Blender program"))
        self.blenders.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.install_button = button(tr("Install the add-on"), lambda: session.tasks.spawn(self._install()))
        self.install_button.setEnabled(False)
        self._download = button(tr("Get Blender"), lambda: open_page(DOWNLOAD_PAGE))
        self._download.hide()
        self.advice, self.key_form = label(style="muted"), KeyForm(session, lambda: session.settings)
        choose = button(tr("Choose…"), lambda: choose_files(self, tr("Blender program"), "", self._chosen), "quiet")
        found = row(choose)
        found.insertWidget(0, self.blenders, 1)
        installing = row(self._download, self.install_button)
        installing.insertWidget(0, self.advice, 1)
        other = button(tr("Another provider…"), self._open_settings, "quiet")
        done = button(tr("Start"), self._finish, "primary")
        done.setDefault(True)
        self.setLayout(
            column(
                label(tr("Welcome to Meshwright"), "heading"),
                label(tr("Say what you want, and watch it appear in Blender. Two things to set up:"), "muted"),
                panel(column(label(tr("1. Your Blender"), "title"), found, installing, margin=(14, 12)), "card"),
                panel(
                    column(
                        row(label(tr("2. A key for Claude"), "title", wrap=False), None, other),
                        self.key_form,
                        margin=(14, 12),
                    ),
                    "card",
                ),
                None,
                row(
                    button(tr("Watch an example"), self._watch),
                    label(tr("A recording. It needs no key."), "muted", wrap=False),
                    None,
                    done,
                ),
                margin=(20, 18),
                spacing=10,
            )
        )
        self.key_form.key.setFocus()
        self._closed = False
        self.finished.connect(lambda: setattr(self, "_closed", True))
        self.blenders.activated.connect(lambda: spawn_for(self, session.tasks, self._use_current))
        spawn_for(self, session.tasks, self._find)

    async def _find(self) -> None:
        found = await all_installed()
        for each in (each for each in found if each.version >= OLDEST):
            self._list(each)
        if chosen := self._session.settings.blender:
            await self._add(chosen)
        elif self.blenders.count():
            self.blenders.setCurrentIndex(0)
            await self._show_addon()
        else:
            self.blenders.setPlaceholderText(tr("No Blender was found"))
            too_old = tr("{name} is too old. Install 4.5 or later.")
            self._say(
                too_old.format(name=found[0].name)
                if found
                else tr("Install Blender 4.5 or later, or choose where it is."),
                "error",
            )
            self._download.show()

    def _list(self, blender: Installed) -> int:
        if self.blenders.findData(blender.program) < 0:
            self.blenders.addItem(f"{blender.name} · {blender.program}", blender.program)
        return self.blenders.findData(blender.program)

    def _chosen(self, files: list[Path]) -> None:
        spawn_for(self, self._session.tasks, lambda: self._add(str(files[0])))

    async def _add(self, program: str) -> None:
        try:
            self.blenders.setCurrentIndex(self._list(await check_choice(program)))
        except UserError as error:
            self._say(str(error), "error")
        else:
            self._download.hide()
            await self._use_current()

    async def _use_current(self) -> None:
        await self._session.change_settings(
            self._session.settings.model_copy(update={"blender": self.blenders.currentData()})
        )
        await self._show_addon()

    async def _show_addon(self) -> None:
        program = self.blenders.currentData()
        self.install_button.setEnabled(True)
        self._say(tr("With the add-on, Blender connects by itself whenever you open it."), "muted")
        state = await addon_state(program)
        if program == self.blenders.currentData() and self.install_button.isEnabled():
            if state is AddonState.CURRENT:
                self._say(tr("The add-on is installed and up to date."), "good")
                self.install_button.setEnabled(False)
            elif state is AddonState.OUTDATED:
                self._say(tr("Its add-on is from another version of Meshwright. Install it again."), "error")

    async def _install(self) -> None:
        """It carries on if the dialog closes: half an installation would be worse than none."""
        self.install_button.setEnabled(False)
        self._say(tr("Installing…"), "muted")
        try:
            await install_addon(self.blenders.currentData())
        except UserError as error:
            if self._closed:
                raise
            self._say(str(error), "error")
            self.install_button.setEnabled(True)
        else:
            news = tr("The add-on is installed. If Blender is open, restart it.")
            self._session.news.emit(news) if self._closed else self._say(news, "good")

    def _say(self, text: str, style: str) -> None:
        self.advice.setText(text)
        restyle(self.advice, style)

    def _finish(self) -> bool:
        try:
            self.key_form.keep()
        except UserError as error:
            self.key_form.say(str(error), "error")
            return False
        self.accept()
        return True

    def _open_settings(self) -> None:
        settings = SettingsDialog(self._session, self)
        settings.accepted.connect(lambda: self.key_form.use_provider(self._session.settings.provider))
        settings.open()

    def _watch(self) -> None:
        if self._finish():
            self._session.tasks.spawn(self._session.watch_example())
