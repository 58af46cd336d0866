"""The reference images that wait to go with the next message."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame, QGridLayout

from meshwright.core.errors import UserError
from meshwright.core.events import Tasks, load_in_background
from meshwright.core.text import tr
from meshwright.core.tools import Picture
from meshwright.session.session import MAX_PICTURES
from meshwright.ui.images import Thumbnail
from meshwright.ui.widgets import choose_files, clear, icon_button, panel, row

# With those that cannot be read, which deserve a message rather than their path in the box.
_SUFFIXES = ("png", "jpg", "jpeg", "jfif", "webp", "gif", "bmp", "tif", "tiff", "avif", "psd", "tga", "heic", "heif")
_SIDE, _A_ROW = 48, 4


class Attachments(QFrame):
    changed = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.pictures: list[Picture] = []
        self.loading = 0
        self._tasks, self._in_order, self._grid = tasks, asyncio.Lock(), QGridLayout()
        self.setLayout(row(self._grid, None))
        self.hide()

    def choose(self) -> None:
        kinds = tr("Pictures") + f" ({' '.join(f'*.{suffix}' for suffix in _SUFFIXES)})"
        choose_files(self, tr("Attach reference images"), kinds, self._add_files, several=True)

    def take(self, data: QMimeData) -> tuple[bool, list[Path]]:
        """Whether it held files or a picture, and the files that are not pictures."""
        if files := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
            others = [file for file in files if file.suffix[1:].lower() not in _SUFFIXES]
            self._add_files([file for file in files if file not in others])
            return True, others
        # Office programs put a picture of any copied text beside it. Browsers put a picture's address beside that.
        is_text = data.hasText() and not data.text().startswith(("http:", "https:", "data:"))
        if data.hasImage() and not is_text and not (image := QImage(data.imageData())).isNull():
            self._add(partial(_from_clipboard, image))
            return True, []
        return False, []

    def show_pictures(self, pictures: list[Picture]) -> None:
        self.pictures = list(dict.fromkeys(pictures))
        clear(self._grid)
        for place, picture in enumerate(self.pictures):
            remove = icon_button("close", tr("Remove this picture"), partial(self._remove, picture))
            tile = panel(row(Thumbnail(picture.base64, _SIDE, self._tasks), remove, spacing=0))
            self._grid.addWidget(tile, *divmod(place, _A_ROW))
        self.setVisible(bool(pictures))
        self.changed.emit()

    def _remove(self, picture: Picture) -> None:
        self.show_pictures([each for each in self.pictures if each != picture])

    def _add_files(self, files: list[Path]) -> None:
        for file in files[: MAX_PICTURES + 1]:
            self._add(partial(_from_file, file))

    def _add(self, read: Callable[[], Picture]) -> None:
        self.loading += 1
        self.changed.emit()
        self._tasks.spawn(self._load(read))

    async def _load(self, read: Callable[[], Picture]) -> None:
        try:
            async with self._in_order:
                if len(self.pictures) >= MAX_PICTURES:
                    raise UserError(tr("A message may hold at most {count} pictures.").format(count=MAX_PICTURES))
                await load_in_background("meshwright.core.references")
                picture = await asyncio.to_thread(read)
                self.show_pictures([*self.pictures, picture])
        finally:
            self.loading -= 1
            self.changed.emit()


def _from_file(file: Path) -> Picture:
    from meshwright.core.references import read_reference

    return read_reference(file)


def _from_clipboard(image: QImage) -> Picture:
    from meshwright.core.references import pasted_reference

    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return pasted_reference(bytes(image.constBits()), image.width(), image.height())
