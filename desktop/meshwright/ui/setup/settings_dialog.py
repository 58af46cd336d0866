"""Settings, with a field for each one that `Settings` declares, and the API key."""

from pydantic import ValidationError
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QTabWidget, QWidget

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.session.models import list_models
from meshwright.session.session import Session
from meshwright.store.keys import Credential
from meshwright.store.settings import Settings
from meshwright.ui.setup.dialog import Dialog
from meshwright.ui.setup.fields import Editor, editor_for, value_of
from meshwright.ui.setup.key_form import KeyForm
from meshwright.ui.setup.mcp_page import McpPage
from meshwright.ui.widgets import button, column, label, named, panel, row, spawn_for


class SettingsDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, reason: str = "") -> None:
        super().__init__(parent, tr("Settings"))
        self._session = session
        self.key_form, self.problem = KeyForm(session, self._as_entered), label(style="error")
        self.models = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.models.setEditText(session.settings.model)
        self.editors: dict[str, Editor] = {}
        self._forms: dict[str, QFormLayout] = {}
        self._pages = QTabWidget()
        for name, field in Settings.model_fields.items():
            if field.title and isinstance(field.json_schema_extra, dict):
                self.editors[name] = (
                    self.models if name == "model" else editor_for(field, getattr(session.settings, name))
                )
                self._add_row(str(field.json_schema_extra["page"]), tr(field.title), self.editors[name])
                if name == "provider":
                    self._add_row("Model", tr("API key"), self.key_form)
                    self._add_row("Model", tr("API address"), self.key_form.address)
        self._mcp = McpPage(session)
        self._pages.addTab(self._mcp, "MCP")
        self.key_form.address.show()
        self.key_form.usable.connect(lambda credential: spawn_for(self, session.tasks, lambda: self._list(credential)))
        self.models.editTextChanged.connect(self._model_changed)
        provider = self.editors["provider"]
        assert isinstance(provider, QComboBox)
        provider.currentIndexChanged.connect(lambda: self._provider_changed(provider.currentData()))
        self._show_what_applies(session.settings.provider)
        self.save_button = button(tr("Save"), lambda: spawn_for(self, session.tasks, self._save), "primary")
        self.save_button.setDefault(True)
        buttons = row(None, button(tr("Cancel"), self.reject), self.save_button)
        heading = [label(reason, "title")] if reason else []
        self.setLayout(column(*heading, self._pages, self.problem, buttons, margin=(18, 16)))

    def open_at_servers(self) -> None:
        self._pages.setCurrentWidget(self._mcp)
        self.open()

    def _add_row(self, page: str, title: str, widget: QWidget) -> None:
        if page not in self._forms:
            self._forms[page] = QFormLayout()
            self._pages.addTab(panel(self._forms[page]), tr(page))
        caption = label("" if isinstance(widget, QCheckBox) else title, wrap=False)
        caption.setMinimumHeight(self.key_form.key.sizeHint().height())  # Level with its field.
        self._forms[page].addRow(caption, named(widget, title))

    def _as_entered(self) -> Settings:
        values = {name: value_of(editor) for name, editor in self.editors.items()}
        try:
            return Settings.model_validate(self._session.settings.model_dump() | values)
        except ValidationError as error:
            title = Settings.model_fields[str(error.errors()[0]["loc"][0])].title or ""
            raise UserError(tr("{setting} cannot be empty.").format(setting=tr(title))) from None

    def _provider_changed(self, provider: str) -> None:
        self.models.clear()
        own = self._session.settings
        self.models.setEditText(
            own.model if provider == own.provider else Settings().model if provider == "anthropic" else ""
        )
        self.key_form.use_provider(provider)
        self._show_what_applies(provider)

    def _show_what_applies(self, provider: str) -> None:
        self._forms["Model"].setRowVisible(self.editors["web_search"], provider == "anthropic")
        self._forms["Model"].setRowVisible(self.editors["send_pictures"], provider == "openai")

    def _model_changed(self, model: str) -> None:
        """Prices are those of one model."""
        own = self._session.settings
        for name, editor in self.editors.items():
            if name.startswith("price_") and isinstance(editor, QDoubleSpinBox):
                editor.setValue(getattr(own, name) if model == own.model else 0)

    async def _list(self, credential: Credential) -> None:
        provider = self.key_form.provider
        names = await list_models(credential, self._session.settings.model_copy(update={"provider": provider}))
        if provider == self.key_form.provider:
            chosen = self.models.currentText()
            with QSignalBlocker(self.models):
                self.models.clear()
                self.models.addItems(names)
                self.models.setEditText(chosen or next(iter(names), ""))

    async def _save(self) -> None:
        session, language = self._session, self._session.settings.language
        try:
            self.key_form.typed()
            await session.change_settings(self._as_entered())
        except UserError as error:
            self.problem.setText(str(error))
        else:
            self.key_form.keep()
            self.accept()
            if session.settings.language != language:
                session.news.emit(tr("The language changes when you next open Meshwright."))
