"""A button for each export preset that there is room for, and a menu with all of them and their options."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QToolButton

from meshwright.core.text import tr, tr_later
from meshwright.session.outline import Outline
from meshwright.session.session import Session
from meshwright.session.transfers import Transfers
from meshwright.ui.scene.transfer_report import TransferReport
from meshwright.ui.widgets import action, button, choose_files, choose_folder, column, label, named, panel, row, tooltip
from meshwright_bridge.api.file_operations import IMPORT_SUFFIXES, Scope
from meshwright_bridge.api.presets import PresetName
from meshwright_bridge.api.window_operations import COLLECTION

_TITLES: dict[PresetName, tuple[str, str]] = {
    "web": (tr_later("Web"), tr_later("GLB, for the web")),
    "godot": ("Godot", tr_later("GLB, for Godot")),
    "unity": ("Unity", tr_later("FBX, for Unity")),
    "unreal": ("Unreal", tr_later("FBX, for Unreal")),
    "print": (tr_later("Print"), tr_later("STL in millimetres, checked for 3D printing")),
    "png": ("PNG", tr_later("PNG, a picture on a clear background")),
    "turntable": (tr_later("Video"), tr_later("MP4, a turntable video")),
    "obj": ("OBJ", tr_later("OBJ, for nearly any 3D program")),
    "usdz": ("USDZ", tr_later("USDZ, for AR on Apple devices")),
    "ply": ("PLY", tr_later("PLY, with vertex colours")),
    "blend": (".blend", tr_later(".blend, with its textures packed")),
}
_OPTIONS = {
    "lods": tr_later("Add levels of detail (Unity, Unreal)"),
    "collision": tr_later("Add collision meshes (Godot, Unity, Unreal)"),
    "replace": tr_later("Replace a file of the same name"),
}
_SPACING, _MARGIN, _SCOPE_WIDTH = 4, 10, 84
_MAIN_PRESETS, _MOST_COLLECTIONS = 5, 200


class ExportBar(QFrame):
    fix_wanted = Signal(list)

    def __init__(self, session: Session, outline: Outline) -> None:
        super().__init__()
        self.setObjectName("exports")
        self._session, self._outline, self.transfers = session, outline, Transfers(session)
        self.report = TransferReport(self.transfers, self.fix_wanted.emit, self)
        self.import_action = action(self, tr("Import…"), self._choose_imports, "Ctrl+Shift+O")
        self._actions = {
            name: action(self, tr(purpose), partial(self.transfers.export, name, tr(title)))
            for name, (title, purpose) in _TITLES.items()
        }
        self._actions["web"].setShortcut("Ctrl+E")
        self.buttons = {
            name: named(
                button(tr(title), self._actions[name].trigger, "format"), tr("Export {format}").format(format=tr(title))
            )
            for name, (title, _) in _TITLES.items()
        }
        self._options = {name: self._option(name, tr(title)) for name, title in _OPTIONS.items()}
        self._to_workspace = action(self, tr("Export to the workspace again"), self._forget_folders)
        self.menu, self._scopes = QMenu(tr("Export"), self), QMenu(self)
        self._fill_menu()
        self._scopes.aboutToShow.connect(self._list_scopes)
        self.scope_button, self._more = (
            _menu_button(self._scopes, tr("What to export")),
            _menu_button(self.menu, tr("More")),
        )
        self._caption = label(tr("Export"), "muted", wrap=False)
        self._choices = panel(
            row(self._caption, self.scope_button, *self.buttons.values(), self._more, None, spacing=_SPACING)
        )
        self._choices.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self.report.details, self._choices, self.report, margin=(_MARGIN, 6), spacing=2))
        for signal in (self.transfers.changed, session.settings_changed):
            signal.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_buttons()

    def _option(self, name: str, title: str) -> QAction:
        made = action(self, title, lambda: self._session.tasks.spawn(self.transfers.choose(**{name: made.isChecked()})))
        made.setCheckable(True)
        return made

    def _fill_menu(self) -> None:
        self.menu.addActions(list(self._actions.values()))
        self.menu.addSeparator()
        self.menu.addActions(list(self._options.values()))
        self.menu.addSeparator()
        self.menu.addActions(
            [action(self, tr("Choose a folder or a game project…"), self._choose_folder), self._to_workspace]
        )

    def _list_scopes(self) -> None:
        names = dict.fromkeys(each.name for each in self._outline.rows.values() if each.type == COLLECTION)
        scopes: dict[tuple[Scope, str], str] = {("scene", ""): tr("Scene"), ("selection", ""): tr("Selection")}
        scopes |= {("collection", name): name for name in list(names)[:_MOST_COLLECTIONS]}
        self._scopes.clear()
        for scope, title in scopes.items():
            self._scopes.addAction(
                made := action(self._scopes, title.replace("&", "&&"), partial(self.transfers.set_scope, *scope))
            )
            made.setCheckable(True)
            made.setChecked(scope == self.transfers.scope)
            if scope[0] == "selection":
                self._scopes.addSeparator()

    def _choose_folder(self) -> None:
        def chosen(folder: Path) -> None:
            self._session.tasks.spawn(self.transfers.send_to(folder))

        choose_folder(self, tr("Choose a folder or a game project…"), self.transfers.folder_for(), chosen)

    def _forget_folders(self) -> None:
        self._session.tasks.spawn(self.transfers.choose(folder="", projects={}))

    def _choose_imports(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in IMPORT_SUFFIXES)
        choose_files(self, tr("Import…"), tr("3D models") + f" ({patterns})", self.transfers.bring_in, several=True)

    def _fit_buttons(self) -> None:
        room = (
            self.width() - 2 * _MARGIN - self.scope_button.sizeHint().width() - self._more.sizeHint().width() - _SPACING
        )
        presets = list(self.buttons.values())
        for each in (*presets[:_MAIN_PRESETS], self._caption, *presets[_MAIN_PRESETS:]):
            room -= each.sizeHint().width() + _SPACING
            each.setVisible(room >= 0)

    def _refresh(self) -> None:
        transfers, choices = self.transfers, self.transfers.choices
        is_free = self._session.connection.instance is not None and not transfers.doing
        for name, (_, purpose) in _TITLES.items():
            lack = transfers.missing.get(name)
            reason = lack and tr("This Blender was built without {feature}").format(feature=lack)
            self._actions[name].setText(f"{tr(purpose)} ({reason})" if reason else tr(purpose))
            self.buttons[name].setToolTip(tooltip(f"{tr(purpose)}\n{reason or transfers.folder_for(name)}"))
            for each in (self._actions[name], self.buttons[name]):
                each.setEnabled(is_free and not lack)
        for option, each_action in self._options.items():
            each_action.setChecked(getattr(choices, option))
        self._to_workspace.setEnabled(bool(choices.folder or choices.projects))
        self.import_action.setEnabled(is_free)
        scope, collection = transfers.scope
        title = collection or (tr("Scene") if scope == "scene" else tr("Selection"))
        self.scope_button.setText(
            self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, _SCOPE_WIDTH).replace("&", "&&")
        )
        self._fit_buttons()


def _menu_button(menu: QMenu, name: str) -> QToolButton:
    made = named(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), name)
    made.setText(name)
    made.setToolTip(name)
    made.setMenu(menu)
    return made
