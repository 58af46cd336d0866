"""An export from end to end: measure the scene, stage it, write it, and open the file again to compare."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import bpy

from ..api import Json
from ..api.file_operations import Export
from ..api.presets import PRESETS
from ..api.schema import parse
from ..blender_context import evaluate
from ..ops.worker import note_progress
from ..safety import caches
from . import blend, clips, facts, game, looks, members, motion, readers, reopening, scope, studio, takes, textures
from .facts import Facts
from .printing import PrintCheck
from .report import Report, tell
from .stage import Stage
from .writers import WRITERS

_MOST_LISTED = 50


def work(order: Json, folder: Path) -> Json:
    (draft := folder / order["draft"]).parent.mkdir()
    export = _Export(parse(Export, order["export"]), draft, order["textures"], folder)
    found = export.run()
    return {
        "size_m": [float(f"{side:.4g}") for side in found.size_m],
        "triangles": found.triangles,
        "materials": sorted(found.materials)[:_MOST_LISTED],
        "bones": found.bones,
        "actions": sorted(found.actions)[:_MOST_LISTED],
    } | asdict(export.report)


class _Export:
    def __init__(self, order: Export, draft: Path, textures_name: str, folder: Path) -> None:
        self.report = Report()
        self._order, self._preset, self._draft, self._folder = order, PRESETS[order.preset], draft, folder
        self._textures = (draft.parent if self._preset.textures_beside else folder) / textures_name
        self._terms = reopening.Terms((bpy.context.scene.render.fps, bpy.context.scene.render.fps_base))
        self._rigged = self._preset.clips != "none"

    def run(self) -> Facts:
        blend.settle()
        asked = scope.asked_for(self._order)
        if self._preset.format == "blend":
            return self._copy_the_file(asked)
        if bpy.app.autoexec_fail:
            self.report.lost.append("Drivers and scripts that need Python were not run.")
        if caches.fluid_domains() and not bpy.app.binary_path:
            self.report.lost.append("The engine cannot simulate fluids. Choose an installed Blender in Settings.")
        caches.work_on_copies(self._folder)
        motion.run_simulations()
        shown = scope.shown(asked, with_colliders=bool(self._preset.collision_name))
        shown = members.with_skeletons(shown) if self._rigged else shown
        found_clips = self._choose_clips(shown)
        seen = facts.measure(shown)
        facts.refuse_if_empty(seen, self._order.scope)
        wanted = self._put_on_stage(shown, asked - shown, seen, found_clips)
        if self._preset.look == "picture":
            studio.shoot(self._draft, self._preset, self._between(0.3, 1))
            studio.check(self._draft, self._preset)
            return wanted
        found = self._write_and_read()
        facts.compare(wanted, found, self.report)
        size = seen.size_m if self._terms.moment else found.size_m
        return replace(
            found, size_m=size, triangles=found.triangles - wanted.triangles + seen.triangles, actions=wanted.actions
        )

    def _choose_clips(self, shown: set[Any]) -> list[clips.Clip]:
        if self._preset.look == "picture":
            return []
        found = clips.find(shown, self.report if self._rigged else Report())
        if not self._rigged:
            self.report.notes += [f"{self._preset.format.upper()} holds no animation."] if found else []
            return []
        if self._preset.clips == "first":
            tell(
                self.report.lost,
                "The format holds one animation, so these are left out",
                (each.name for each in found[1:]),
            )
            del found[1:]
        clips.go_where_all_have_a_size(found, shown)
        return found

    def _put_on_stage(self, shown: set[Any], hidden: set[Any], seen: Facts, found: list[clips.Clip]) -> Facts:
        """Returns what the file should hold."""
        preset, report = self._preset, self.report
        cast = members.gather(shown, report, rigged=self._rigged)
        stage = Stage(cast, preset)
        keyed = (each.mesh.shape_keys for each in cast if each.mesh and each.mesh.shape_keys)
        wanted = replace(
            seen,
            materials=seen.materials if preset.look == "textures" else set(),
            bones=seen.bones if self._rigged else 0,
            shape_keys={block.name for keys in keyed for block in keys.key_blocks[1:]},
        )
        if self._rigged:
            motion.note_what_is_held_still(shown, hidden, report)
        recorded = self._record(stage, found, shown, wanted) if found else []
        stage.open()
        if preset.look != "none":
            looks.keep(cast, preset, report, self._between(0.2, 0.3 if preset.look == "picture" else 0.7))
        stage.build(self._draft.stem)
        if wanted.materials:
            wanted.materials, wanted.colours = {each.name for each in facts.worn_materials()}, facts.colours()
        if self._order.lods or self._order.collision:
            extras = game.add_extras(cast, preset, report, lods=self._order.lods, collision=self._order.collision)
            self._terms.extras = {facts.plain_name(each.name) for each in extras}
            evaluate()
            wanted.triangles += facts.measure(set(extras)).triangles
        if recorded:
            takes.key(recorded)
        return wanted

    def _record(self, stage: Stage, found: list[clips.Clip], shown: set[Any], wanted: Facts) -> list[takes.Take]:
        player, middle = takes.Player(stage), len(found[0].frames) // 2
        player.go_to(found[0], middle)
        size = facts.measure(shown).size_m
        for modifier in (each for item in shown for each in item.modifiers):
            modifier.show_viewport = False  # The meshes are taken, and need not be worked out on each frame.
        advanced, recorded = self._between(0.05, 0.2), []
        for done, clip in enumerate(found):
            advanced(done / len(found))
            recorded.append(player.record(clip))
        if recorded := takes.without_stillness(recorded):
            wanted.size_m, wanted.actions = size, {take.name for take in recorded}
            self._terms.moment = recorded[0].name, middle
        return recorded

    def _write_and_read(self) -> Facts:
        preset, draft = self._preset, self._draft
        note_progress(self._folder, 0.7)
        if preset.look == "textures":
            textures.write_all(facts.worn_materials(), self._textures, draft.stem)
        print_check = PrintCheck(preset.thinnest_wall, self.report) if preset.thinnest_wall else None
        WRITERS[preset.format](draft, preset)
        note_progress(self._folder, 0.85)
        found = reopening.measure(draft, preset, self._terms)
        if print_check:
            print_check.examine_the_file()
        return found

    def _copy_the_file(self, asked: set[Any]) -> Facts:
        if self._order.scope != "scene":
            blend.keep_only(members.with_skeletons(asked))
        if not any(scene.objects for scene in bpy.data.scenes):
            facts.refuse_if_empty(Facts(), self._order.scope)
        blend.make_local()
        blend.pack(self.report)
        blend.save(self._draft)
        wanted = _measure_as_keyed()
        readers.read_alone(self._draft, self._terms.fps)
        facts.compare(wanted, found := _measure_as_keyed(), self.report)
        return found

    def _between(self, start: float, end: float) -> Callable[[float], None]:
        return lambda fraction: note_progress(self._folder, start + fraction * (end - start))


def _measure_as_keyed() -> Facts:
    scene = bpy.context.scene
    scene.frame_set(scene.frame_current)
    shown = scope.shown(set(scene.objects), with_colliders=False)
    return replace(facts.measure(shown, limited=False), actions={each.name for each in bpy.data.actions if each.users})
