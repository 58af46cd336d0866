"""Takes an API key, and tests it."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.session.models import try_key
from meshwright.session.session import Session
from meshwright.store.keys import ADDRESSES, NO_KEY, Credential
from meshwright.store.settings import Settings
from meshwright.ui.widgets import button, column, label, named, open_page, restyle, row, spawn_for

_CONSOLE = "https://platform.claude.com"


class KeyForm(QFrame):
    usable = Signal(object)
    """A credential that is stored, or that the user has asked to test."""

    def __init__(self, session: Session, settings: Callable[[], Settings]) -> None:
        super().__init__()
        self._session, self._settings = session, settings
        self._stored: Credential | None = None
        self.key = named(QLineEdit(echoMode=QLineEdit.EchoMode.Password), tr("API key"))
        self.verdict = label(
            tr("It goes in your system's keyring, never in a file. A chat subscription is not API credit."), "muted"
        )
        self.test_button = button(tr("Test"), lambda: spawn_for(self, session.tasks, self._test))
        self._get = button(tr("Get a key"), lambda: open_page(_CONSOLE), "quiet")
        self._forget = button(tr("Forget"), lambda: spawn_for(self, session.tasks, self._forget_key), "quiet")
        self.setLayout(
            column(row(self.key, self.test_button, self._get, self._forget, spacing=4), self.verdict, spacing=4)
        )
        self.address = named(QLineEdit(self), tr("API address"))  # Made last, so that Tab reaches it last.
        self.address.hide()  # Settings gives it a row.
        self.use_provider(session.settings.provider)

    def use_provider(self, provider: str) -> None:
        """Each has its own key and address."""
        self.provider = provider
        self.key.clear()
        self.address.clear()
        self.address.setPlaceholderText(ADDRESSES[provider])
        self._show_stored(None)
        spawn_for(self, self._session.tasks, self._look_for_key)

    def typed(self) -> Credential | None:
        address, has_key = self.address.text().strip(), self._stored is not None and self._stored.key != NO_KEY
        if self.key.text() or (address and not has_key):  # A server on this computer needs no key.
            return Credential.as_typed(self.key.text() or NO_KEY, address or ADDRESSES[self.provider])
        if self._stored and Credential.as_typed(self._stored.key, address or ADDRESSES[self.provider]) != self._stored:
            raise UserError(tr("A key only goes to the address that it was entered with. Enter it again for this one."))
        return None

    def keep(self) -> None:
        if credential := self.typed():
            self._session.tasks.spawn(self._session.keep_key(credential, self.provider))

    def say(self, text: str, style: str) -> None:
        self.verdict.setText(text)
        restyle(self.verdict, style)

    async def _look_for_key(self) -> None:
        provider = self.provider
        stored = await self._session.keys.find(provider)
        if provider == self.provider:
            self._show_stored(stored)

    def _show_stored(self, stored: Credential | None) -> None:
        self._stored, is_claude = stored, self.provider == "anthropic"
        self._get.setVisible(stored is None and is_claude)
        self._forget.setVisible(stored is not None)
        asking = tr("Paste a key from the Claude Console") if is_claude else tr("Paste a key, if the server needs one")
        self.key.setPlaceholderText(tr("A key is set") if stored and stored.key != NO_KEY else asking)
        if stored:
            self.address.setText(self.address.text() or stored.base_url)
            self.usable.emit(stored)

    async def _forget_key(self) -> None:
        await self._session.keys.forget(self.provider)
        self.address.clear()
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
            self.usable.emit(credential)
            settings = self._settings()
            await try_key(credential, settings)
        except UserError as error:
            self.say(str(error), "error")
        else:
            self.say(tr("It works with {model}.").format(model=settings.model), "good")
        self.test_button.setEnabled(True)
