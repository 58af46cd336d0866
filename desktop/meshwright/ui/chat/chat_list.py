"""The stored chats: search them, open one, rename it or delete it."""

import asyncio
from collections.abc import Callable

from PySide6.QtCore import QDateTime, QLocale, QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from meshwright.core.events import in_slices
from meshwright.core.text import tr
from meshwright.session.session import Session
from meshwright.store.chat_list import list_chats
from meshwright.ui.theme import colours
from meshwright.ui.widgets import action, button, column, confirm, label, named, row

_ID, _DETAIL = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.AccessibleDescriptionRole
_TYPING_S = 0.12


class ChatList(QFrame):
    def __init__(self, session: Session, go_back: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._go_back = session, go_back
        self._listing: asyncio.Task[None] | None = None
        self.search = named(QLineEdit(placeholderText=tr("Search your chats")), tr("Search your chats"))
        self.search.setClearButtonEnabled(True)
        self.list = named(QListWidget(), tr("Chats"))
        self.list.setUniformItemSizes(True)
        self.list.setItemDelegate(_TwoLines(self.list))
        self.list.setEditTriggers(QListWidget.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._nothing = label(style="muted")
        self._actions = [
            action(self.list, tr("Rename"), self._start_renaming, "F2", local=True),
            action(self.list, tr("Delete"), self._ask_to_delete, "Del", local=True),
        ]
        hint = label(tr("Right-click a chat to rename or delete it."), "faint")
        back = row(button(tr("Back"), go_back))
        back.insertWidget(0, hint, 1)
        self.setLayout(column(self.search, self._nothing, self.list, back, margin=(12, 10)))
        self.search.textChanged.connect(lambda: self._refresh(_TYPING_S))
        self.search.returnPressed.connect(lambda: self._open(self.list.item(0)))
        self.list.itemClicked.connect(self._open)
        self.list.itemActivated.connect(self._open)
        self.list.itemChanged.connect(self._renamed)
        self.list.customContextMenuRequested.connect(self._show_menu)
        session.shelf.changed.connect(self._refresh)

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self, delay_s: float = 0) -> None:
        if self._listing:
            self._listing.cancel()
        self._listing = self._session.tasks.spawn(self._fill(delay_s))

    async def _fill(self, delay_s: float) -> None:
        await asyncio.sleep(delay_s)
        chats = await asyncio.to_thread(list_chats, self.search.text())
        self._nothing.setText(
            tr("No chat has all those words.") if self.search.text() else tr("Your chats will be kept here.")
        )
        self._nothing.setVisible(not chats)
        self.list.clear()
        async for chat in in_slices(chats):
            when = QDateTime.fromSecsSinceEpoch(int(chat.heading.updated))
            item = QListWidgetItem(chat.heading.title or tr("Untitled chat"))
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setData(_ID, chat.id)
            item.setData(
                _DETAIL, f"{chat.heading.file_name} · {QLocale().toString(when, QLocale.FormatType.ShortFormat)}"
            )
            self.list.addItem(item)
            if chat.id == self._session.timeline.chat.id:
                self.list.setCurrentItem(item)

    def _open(self, item: QListWidgetItem | None) -> None:
        if item and self.isVisible():  # Where one click activates, both signals come.
            if item.data(_ID) != self._session.timeline.chat.id:
                self._session.tasks.spawn(self._session.open_chat(item.data(_ID)))
            self._go_back()

    def _show_menu(self, place: QPoint) -> None:
        if self.list.currentItem():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(self._actions)
            menu.popup(self.list.viewport().mapToGlobal(place))

    def _start_renaming(self) -> None:
        if item := self.list.currentItem():
            self.list.editItem(item)

    def _renamed(self, item: QListWidgetItem) -> None:
        self._session.tasks.spawn(self._session.shelf.rename(item.data(_ID), item.text()))

    def _ask_to_delete(self) -> None:
        if item := self.list.currentItem():
            session, chat_id = self._session, item.data(_ID)
            question = tr("Delete “{title}” for good? Your scene and your files stay as they are.")
            confirm(
                self,
                question.format(title=item.text()),
                tr("Delete"),
                lambda: session.tasks.spawn(session.delete_chat(chat_id)),
            )


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, _index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(40, option.fontMetrics.height() * 2 + 16)

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        place = option.rect.adjusted(10, 7, -10, -7)
        for text, colour, side in (
            (index.data(), colours().text, Qt.AlignmentFlag.AlignTop),
            (index.data(_DETAIL), colours().muted, Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setPen(QColor(colour))
            painter.drawText(
                place, side, option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, place.width())
            )
