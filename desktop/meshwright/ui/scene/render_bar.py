"""A full render: its progress, its Cancel button, and where it was saved."""

import asyncio
from pathlib import Path

from PySide6.QtWidgets import QFrame, QProgressBar

from meshwright.core.text import tr
from meshwright.session import results
from meshwright.session.session import Session
from meshwright.ui.images import decode
from meshwright.ui.scene.canvas import Canvas
from meshwright.ui.widgets import OneLine, action, button, column, named, row, show_folder, tooltip
from meshwright_bridge.api.window_operations import Render

_STEPS = 100


class RenderBar(QFrame):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self._session, self._canvas, self._file = session, canvas, Path()
        self._rendering: asyncio.Task[None] | None = None
        self.render_action = action(self, tr("Render"), self._start, "F12")
        self.message, self.progress = (
            OneLine(style="muted"),
            named(QProgressBar(textVisible=False), tr("Render")),
        )
        self._cancel = button(tr("Cancel"), lambda: self._rendering and self._rendering.cancel(), "quiet")
        self._open = button(tr("Open folder"), lambda: show_folder(self._file.parent), "quiet")
        self._back = button(tr("Back to live"), lambda: canvas.look(canvas.viewpoint), "quiet")
        buttons = row(self.message, self._cancel, self._open, self._back, spacing=2)
        self.setLayout(column(self.progress, buttons, margin=(12, 4), spacing=2))
        canvas.moved.connect(self._refresh)
        session.connection.changed.connect(self._refresh)
        self._refresh()

    def _start(self) -> None:
        wanted = Render(*self._canvas.pixel_size(), self._canvas.viewpoint)
        self._rendering = self._session.tasks.spawn(self._render(wanted))
        self._rendering.add_done_callback(lambda _: self._refresh())
        self.progress.setRange(0, 0)
        self._say(tr("Preparing the render…"))

    async def _render(self, wanted: Render) -> None:
        session = self._session
        done = await results.render(
            session.connection.link, wanted, session.settings.workspace_folder(), self._advanced
        )
        self._file = done.file
        self._canvas.show_still(await decode(done.file.read_bytes, max(self._canvas.pixel_size())))
        lit = tr("Saved {name}, with a light added for this render only") if done.light_added else tr("Saved {name}")
        self._say(lit.format(name=done.file.name))

    def _advanced(self, fraction: float) -> None:
        self.progress.setRange(0, _STEPS)
        self.progress.setValue(round(fraction * _STEPS))
        self._say(tr("Rendering… {percent}%").format(percent=round(fraction * 100)))

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setToolTip(tooltip(text))
        self._refresh()

    def _refresh(self) -> None:
        rendering = self._rendering is not None and not self._rendering.done()
        self.setVisible(rendering or not self._canvas.still.isNull())
        self.render_action.setEnabled(not rendering and self._session.connection.instance is not None)
        for part in (self.progress, self._cancel, self._open, self._back):
            part.setVisible(rendering == (part in (self.progress, self._cancel)))
