"""The preview with its views, its animation, its render and the export buttons."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QFrame, QMenu, QStackedWidget, QToolButton

from meshwright.core.text import tr
from meshwright.session import viewpoints
from meshwright.session.scene import SceneView
from meshwright.session.session import Session
from meshwright.ui.scene.canvas import Canvas
from meshwright.ui.scene.connect_page import ConnectPage
from meshwright.ui.scene.export_bar import ExportBar
from meshwright.ui.scene.play_bar import PlayBar
from meshwright.ui.scene.render_bar import RenderBar
from meshwright.ui.scene.tree_pane import How
from meshwright.ui.widgets import action, column, panel, row, tool_button
from meshwright_bridge.api.operations import Viewpoint

_MOST_FRAMED = 2000


class PreviewPane(QFrame):
    def __init__(
        self, session: Session, scene: SceneView, select: Callable[[list[int], How], None], set_up: Callable[[], None]
    ) -> None:
        super().__init__()
        self._session, self._scene, self._select, self._document = session, scene, select, ""
        self.canvas = canvas = Canvas(scene.preview)
        self.connect_page, self.exports = ConnectPage(session, set_up), ExportBar(session, scene.outline)
        self.play_bar, self.render_bar = PlayBar(session, scene.preview, canvas.hold_still), RenderBar(session, canvas)
        self._stage = QStackedWidget()
        self._stage.addWidget(self.connect_page)
        self._stage.addWidget(canvas)
        layout = column(self.render_bar, self.play_bar, self.exports, spacing=0)
        layout.insertWidget(0, self._stage, 1)
        self.setLayout(layout)
        sides = {"front": (tr("Front"), "Ctrl+1"), "right": (tr("Side"), "Ctrl+3"), "top": (tr("Top"), "Ctrl+7")}
        self._sides = [action(self, name, partial(self._face, side), keys) for side, (name, keys) in sides.items()]
        self._frame_all = action(self, tr("Frame all"), lambda: canvas.look(Viewpoint()), "Ctrl+0", "frame")
        self._frame_selected = action(self, tr("Frame the selection"), self._frame_selection, "Ctrl+.")
        self._follow = {
            "blender": action(self, tr("Follow Blender's view"), partial(self._toggle_following, "blender"), "Ctrl+8"),
            "camera": action(self, tr("Scene camera"), partial(self._toggle_following, "camera"), "Ctrl+9"),
        }
        self._wireframe = action(
            self, tr("Wireframe"), lambda: canvas.show_wireframe(not canvas.wireframe), "Ctrl+4", "wireframe"
        )
        for each in (*self._follow.values(), self._wireframe):
            each.setCheckable(True)
        self.view_actions = [
            *self._sides,
            self._frame_all,
            self._frame_selected,
            *self._follow.values(),
            self._wireframe,
        ]
        self.header = self._toolbar()
        canvas.clicked.connect(lambda x, y, adds: session.tasks.spawn(self._pick(x, y, adds=adds)))
        canvas.moved.connect(self._refresh)
        session.connection.changed.connect(self._connection_changed)
        session.turn_started.connect(lambda _turn: canvas.look(canvas.viewpoint))  # Back from a render to live.
        self._connection_changed()

    def frame(self, names: list[str]) -> None:
        now = self.canvas.viewpoint
        self.canvas.look(Viewpoint(now.azimuth, now.elevation, now.flat, objects=tuple(names[:_MOST_FRAMED])))

    def _toolbar(self) -> QFrame:
        self._follow_button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self._follow_button.setAccessibleName(tr("Follow"))
        self._follow_button.setMenu(menu := QMenu(self))
        menu.addActions(list(self._follow.values()))
        buttons = map(tool_button, (*self._sides, self._frame_all, self._wireframe))
        render = tool_button(self.render_bar.render_action)
        return panel(row(*buttons, self._follow_button, None, render, margin=(8, 4), spacing=0), "bar")

    def _face(self, side: str) -> None:
        self.canvas.look(replace(viewpoints.facing(side), objects=self.canvas.viewpoint.objects))

    def _frame_selection(self) -> None:
        self.frame([row.name for row in self._scene.outline.selected.values()])

    def _toggle_following(self, leader: Literal["blender", "camera"]) -> None:
        self.canvas.look(Viewpoint(follow="nothing" if self.canvas.viewpoint.follow == leader else leader))

    async def _pick(self, x: float, y: float, *, adds: bool) -> None:
        uid = await self._scene.preview.pick(x, y)
        if not adds:
            self._select([] if uid is None else [uid], "replace")
        elif uid is not None:
            self._select([uid], "remove" if uid in self._scene.outline.selected else "add")

    def _connection_changed(self) -> None:
        instance = self._session.connection.instance
        self._stage.setCurrentWidget(self.canvas if instance else self.connect_page)
        self.exports.setVisible(instance is not None)
        for each in self.view_actions:
            each.setEnabled(instance is not None)
        self._follow["blender"].setEnabled(instance is not None and instance.kind == "window")
        self._follow_button.setEnabled(instance is not None)
        if instance and instance.document != self._document:  # The old view may show nothing of another scene.
            self._document = instance.document
            follows = self.canvas.viewpoint.follow == "blender" and instance.kind == "window"
            self.canvas.look(Viewpoint(follow="blender" if follows else "nothing"))
        self._refresh()

    def _refresh(self) -> None:
        follow = self.canvas.viewpoint.follow
        for leader, each in self._follow.items():
            each.setChecked(leader == follow)
        self._wireframe.setChecked(self.canvas.wireframe)
        self._follow_button.setText({"nothing": tr("Follow"), "blender": "Blender", "camera": tr("Camera")}[follow])
