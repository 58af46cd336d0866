"""The window's exports and imports, one at a time: where they go, how far they are, and how the last one ended."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from meshwright.core.errors import UserError
from meshwright.core.events import Signal
from meshwright.core.measures import describe_size
from meshwright.core.text import tr
from meshwright.session.exports import BY_THE_USER, export
from meshwright.session.session import Session
from meshwright.store.settings import ExportChoices
from meshwright_bridge.api.file_operations import Export, ImportFile, ListMissingPresets, Scope
from meshwright_bridge.api.presets import PRESETS, PresetName, engine_of

LODS = 3

_COMPANIONS = {".mtl", ".bin", ".txt", ".png", ".jpg", ".jpeg", ".webp", ".tga", ".tif", ".tiff", ".exr", ".bmp", ""}


@dataclass(frozen=True)
class Outcome:
    headline: str
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Those of the warnings that the agent could mend."""
    is_read: bool = False


class Transfers:
    def __init__(self, session: Session) -> None:
        self.missing: dict[str, str] = {}
        """The presets that this Blender cannot write, each with the feature that it lacks."""
        self.scope: tuple[Scope, str] = ("scene", "")
        """With the collection's name."""
        self.doing = ""
        self.done: float | None = None
        self.outcome: Outcome | None = None
        self.started: Signal[[]] = Signal()
        self.changed: Signal[[]] = Signal()
        self._session, self._instance, self._document = session, "", ""
        self._task: asyncio.Task[None] | None = None
        session.connection.changed.connect(self._connection_changed)

    @property
    def choices(self) -> ExportChoices:
        return self._session.settings.exports

    def folder_for(self, preset: str | None = None) -> Path:
        chosen = self.choices.projects.get(preset or "") or self.choices.folder
        return Path(chosen) if chosen else self._session.settings.workspace_folder()

    def set_scope(self, scope: Scope, collection: str = "") -> None:
        self.scope = scope, collection
        self.changed.emit()

    async def choose(self, **changes: object) -> None:
        exports = self.choices.model_copy(update=changes)
        await self._session.change_settings(self._session.settings.model_copy(update={"exports": exports}))

    async def send_to(self, folder: Path) -> None:
        """A game project is remembered for its engine alone, so that an STL never lands in it."""
        if engine := await asyncio.to_thread(engine_of, folder):
            await self.choose(projects=self.choices.projects | {engine: str(folder)})
            told = tr("{engine} exports now go to {folder}.").format(engine=engine.capitalize(), folder=folder)
        else:
            await self.choose(folder=str(folder))
            told = tr("Exports now go to {folder}.").format(folder=folder)
            if self.choices.projects:
                engines = ", ".join(map(str.capitalize, self.choices.projects))
                told += " " + tr("Those for {engines} still go to their project.").format(engines=engines)
        self._session.news.emit(told)

    def export(self, preset: PresetName, title: str) -> None:
        self._start(tr("Exporting {format}…").format(format=title), lambda: self._export(preset))

    def bring_in(self, files: list[Path]) -> None:
        """What was dropped along with a model, such as its textures, is passed over."""
        models = [file for file in files if file.suffix.lower() not in _COMPANIONS] or files[:1]
        self._start(tr("Importing {name}…").format(name=models[0].name), lambda: self._import(models))

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def dismiss(self) -> None:
        """The file stays at hand."""
        self.outcome = self.outcome and replace(self.outcome, is_read=True)
        self.changed.emit()

    def _start(self, doing: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        if self.doing:
            return self._session.report(tr("An export or an import is under way. Wait for it, or cancel it."))
        self.doing, self.done, self.outcome = doing, None, None
        self._task = self._session.tasks.spawn(work())
        self._task.add_done_callback(lambda _: self._show(""))
        self.started.emit()
        return self.changed.emit()

    def _show(self, doing: str, done: float | None = None) -> None:
        self.doing, self.done = doing, done
        self.changed.emit()

    async def _export(self, preset: PresetName) -> None:
        choices, folder, target = self.choices, self.folder_for(preset), PRESETS[preset]
        if folder != self._session.settings.workspace_folder() and not await asyncio.to_thread(folder.is_dir):
            gone = tr("{folder} is no longer there. Choose another folder in the Export menu.")
            raise UserError(gone.format(folder=folder))
        order = Export(
            preset,
            str(folder),
            *self.scope,
            lods=LODS if choices.lods and target.lod_name else 0,
            collision=choices.collision and bool(target.collision_name),
            replace=choices.replace,
        )
        done = await export(self._session.connection.link, order, lambda fraction: self._show(self.doing, fraction))
        self.outcome = Outcome(done.figures(), list(map(Path, done.files)), done.notes, done.warnings, done.faults)

    async def _import(self, files: list[Path]) -> None:
        connection, added, notes, warnings = self._session.connection, [], [], []
        terms = replace(BY_THE_USER, document=connection.link.instance.document)
        for file in files:
            self._show(tr("Importing {name}…").format(name=file.name))
            try:
                result = await connection.edit_by_hand(ImportFile(str(file)), terms)
            except UserError as error:
                if len(files) == 1:
                    raise
                warnings.append(str(error))
            else:
                added.append(f"{file.name} ({describe_size(result['size_m'])})")
                notes += result["notes"]
                warnings += result["lost"]
            headline = tr("Imported {names}").format(names=", ".join(added)) if added else tr("Nothing was imported.")
            self.outcome = Outcome(headline, [], list(dict.fromkeys(notes)), warnings)

    def _connection_changed(self) -> None:
        instance = self._session.connection.instance
        if instance and instance.document != self._document:
            self._document, self.scope = instance.document, ("scene", "")
            self.outcome = None
        if instance and instance.id != self._instance:
            self._instance = instance.id
            self._session.tasks.spawn(self._ask_what_is_missing())
        self.changed.emit()

    async def _ask_what_is_missing(self) -> None:
        try:
            self.missing = (await self._session.connection.link.call(ListMissingPresets())).message["result"]
        except UserError:
            self._instance, self.missing = "", {}  # It is asked again at the next change.
        self.changed.emit()
