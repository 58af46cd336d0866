"""One button for each format."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame

from meshwright.core.text import tr, tr_later
from meshwright.session.session import Session
from meshwright.ui.widgets import OneLine, action, button, column, label, panel, row, show_folder, tooltip

_FORMATS = {
    "glb": ("GLB", tr_later("For the web and Godot")),
    "fbx": ("FBX", tr_later("For Unity and Unreal")),
    "obj": ("OBJ", tr_later("For nearly any 3D program")),
    "stl": ("STL", tr_later("For 3D printing, in millimetres")),
    "blend": (".blend", tr_later("A copy of the whole file")),
    "png": ("PNG", tr_later("A picture of the scene")),
}


class ExportBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("exports")
        self._session = session
        self._folder = Path()
        self._exporting: set[str] = set()
        self.buttons = {
            kind: button(name, partial(self._start, kind), "format") for kind, (name, _) in _FORMATS.items()
        }
        self.export_actions = {
            kind: action(self, name, self.buttons[kind].click) for kind, (name, _) in _FORMATS.items()
        }
        self.export_actions["glb"].setShortcut("Ctrl+E")
        for kind, (name, purpose) in _FORMATS.items():
            self.buttons[kind].setToolTip(tr(purpose))
            self.buttons[kind].setAccessibleName(tr("Export {format}").format(format=name))
        self.outcome = OneLine(tr("Each button saves to your workspace folder."), "muted")
        self._open = button(tr("Open folder"), lambda: show_folder(self._folder), "quiet")
        self._report = panel(row(self.outcome, self._open))
        self._open.hide()
        self._report.setFixedHeight(self._open.sizeHint().height())  # Kept free, so that the buttons never move.
        choices = row(label(tr("Export"), "muted", wrap=False), *self.buttons.values(), None, spacing=4)
        self.setLayout(column(choices, self._report, margin=(12, 6), spacing=0))
        session.connection.changed.connect(self._enable)
        self._enable()

    def set_narrow(self, narrow: bool) -> None:
        """There, the line of results takes no room until it has one."""
        self._report.setHidden(narrow and self._folder == Path())

    def _start(self, kind: str) -> None:
        self._exporting.add(kind)
        self._enable()
        self._say(tr("Exporting {format}…").format(format=_FORMATS[kind][0]))
        self._session.tasks.spawn(self._export(kind))

    async def _export(self, kind: str) -> None:
        try:
            saved = await self._session.export(kind)
        except BaseException:
            self._say("")
            raise
        finally:
            self._exporting.discard(kind)
            self._enable()
        file = Path(saved.files[0])
        self._say(" · ".join([tr("Saved {name}").format(name=file.name), *saved.notes]))
        self._folder = file.parent
        self._open.show()

    def _say(self, text: str) -> None:
        self.outcome.setText(text)
        self.outcome.setToolTip(tooltip(text))
        self._report.show()
        self._open.hide()

    def _enable(self) -> None:
        for kind, each in self.buttons.items():
            each.setEnabled(self._session.connection.instance is not None and kind not in self._exporting)
            self.export_actions[kind].setEnabled(each.isEnabled())
