"""Takes an API key, and tests it."""

from PySide6.QtWidgets import QFrame, QLineEdit

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.session.models import try_key
from meshwright.session.session import Session
from meshwright.store.keys import ANTHROPIC_URL, Credential
from meshwright.ui.widgets import button, column, label, named, open_page, restyle, row, spawn_for

_CONSOLE = "https://platform.claude.com"


class KeyForm(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._stored: Credential | None = None
        self.model = session.settings.model
        self.key = named(QLineEdit(echoMode=QLineEdit.EchoMode.Password), tr("API key"))
        self.address = named(QLineEdit(placeholderText=ANTHROPIC_URL, parent=self), tr("API address"))
        self.address.hide()  # Settings gives it a row.
        self.verdict = label(
            tr("It goes in your system's keyring, never in a file. A chat subscription is not API credit."), "muted"
        )
        self.test_button = button(tr("Test"), lambda: spawn_for(self, session.tasks, self._test))
        self._get = button(tr("Get a key"), lambda: open_page(_CONSOLE), "quiet")
        self._forget = button(tr("Forget"), lambda: spawn_for(self, session.tasks, self._forget_key), "quiet")
        self.setLayout(
            column(row(self.key, self.test_button, self._get, self._forget, spacing=4), self.verdict, spacing=4)
        )
        self._show_stored(None)
        spawn_for(self, session.tasks, self._look_for_key)

    def typed(self) -> Credential | None:
        if self.key.text():
            return Credential.as_typed(self.key.text(), self.address.text())
        if self._stored and Credential.as_typed(self._stored.key, self.address.text()) != self._stored:
            raise UserError(tr("A key only goes to the address that it was entered with. Enter it again for this one."))
        return None

    def keep(self) -> None:
        if credential := self.typed():
            self._session.tasks.spawn(self._session.keep_key(credential))

    def say(self, text: str, style: str) -> None:
        self.verdict.setText(text)
        restyle(self.verdict, style)

    async def _look_for_key(self) -> None:
        self._show_stored(await self._session.keys.find())

    def _show_stored(self, stored: Credential | None) -> None:
        self._stored = stored
        self._get.setVisible(stored is None)
        self._forget.setVisible(stored is not None)
        self.key.setPlaceholderText(tr("A key is set") if stored else tr("Paste a key from the Claude Console"))
        if stored and not self.address.text():
            self.address.setText(stored.base_url)

    async def _forget_key(self) -> None:
        await self._session.keys.forget()
        await self._look_for_key()
        self.say(
            tr("A key from the environment is still in use.") if self._stored else tr("The key is forgotten."), "muted"
        )

    async def _test(self) -> None:
        self.test_button.setEnabled(False)
        self.say(tr("Testing…"), "muted")
        try:
            if not (credential := self.typed() or self._stored):
                raise UserError(tr("Paste a key first."))
            await try_key(credential, self.model)
        except UserError as error:
            self.say(str(error), "error")
        else:
            self.say(tr("It works with {model}.").format(model=self.model), "good")
        self.test_button.setEnabled(True)
