"""An export from end to end: measure the scene, stage it, write it, and open the file again to compare."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import bpy

from ..api import Json
from ..api.errors import BridgeError
from ..api.file_operations import Export
from ..api.presets import PRESETS
from ..api.schema import parse
from ..blender_context import evaluate
from ..evidence.solids import Surface
from ..evidence.topology import Topology, examine
from ..ops.worker import note_progress
from ..safety import poses
from . import blend, clips, facts, game, looks, members, printing, readers, scope, studio, takes, textures
from .facts import Facts
from .report import Report, tell
from .stage import Stage
from .writers import WRITERS


def work(order: Json, folder: Path) -> Json:
    (draft := folder / order["draft"]).parent.mkdir()
    return _Export(parse(Export, order["export"]), draft, order["textures"], folder).run()


class _Export:
    def __init__(self, order: Export, draft: Path, textures_name: str, folder: Path) -> None:
        self._order, self._preset, self._draft, self._folder = order, PRESETS[order.preset], draft, folder
        self._textures = (draft.parent if self._preset.textures_beside else folder) / textures_name
        self._report = Report()
        self._fps = bpy.context.scene.render.fps, bpy.context.scene.render.fps_base
        self._compared_at: tuple[str, int] | None = None
        """The clip and the frame at which sizes are compared, so that a wrong animation shows."""

    def run(self) -> Json:
        blend.settle()
        asked = scope.asked_for(self._order)
        if self._preset.format == "blend":
            return self._result(self._copy_the_file(asked))
        self._run_simulations()
        shown = scope.shown(asked, with_colliders=bool(self._preset.collision_name))
        shown = members.with_skeletons(shown) if self._preset.clips != "none" else shown
        seen = facts.measure(shown)
        facts.refuse_if_empty(seen, self._order.scope)
        wanted = self._put_on_stage(shown, seen)
        if self._preset.look == "picture":
            studio.shoot(self._draft, self._preset, self._between(0.3, 1))
            studio.check(self._draft, self._preset)
            return self._result(wanted)
        found = self._write_and_read()
        facts.compare(wanted, found, self._report)
        return self._result(
            replace(found, size_m=seen.size_m if self._compared_at else found.size_m, actions=wanted.actions)
        )

    def _put_on_stage(self, shown: set[Any], seen: Facts) -> Facts:
        """Returns what the file should hold."""
        preset, report, rigged = self._preset, self._report, self._preset.clips != "none"
        wanted = replace(seen, materials=seen.materials if preset.look == "textures" else set())
        found = clips.find(shown)
        if not rigged:
            wanted.bones, wanted.shape_keys = 0, set()
            self._note_what_the_format_lacks(seen, found)
        elif preset.clips == "first":
            tell(report.lost, "The format holds one animation, so these are left out", (e.name for e in found[1:]))
        cast = members.gather(shown, report, rigged=rigged)
        stage = Stage(cast, preset)
        wanted.shape_keys &= {
            key.name for e in cast if e.mesh and e.mesh.shape_keys for key in e.mesh.shape_keys.key_blocks
        }
        recorded = self._record(stage, found[: {"none": 0, "first": 1, "all": None}[preset.clips]], shown, wanted)
        stage.open()
        if preset.look != "none":
            looks.keep(cast, preset, report, self._between(0.2, 0.3 if preset.look == "picture" else 0.7))
        stage.build(self._draft.stem)
        wanted.colours = facts.colours() if wanted.materials else {}
        if self._order.lods or self._order.collision:
            game.add_extras(cast, preset, report, lods=self._order.lods, collision=self._order.collision)
            evaluate()
            wanted.triangles = facts.measure(set(bpy.context.scene.objects)).triangles
        if recorded:
            takes.key(recorded)
        return wanted

    def _record(self, stage: Stage, found: list[clips.Clip], shown: set[Any], wanted: Facts) -> list[takes.Take]:
        if self._preset.clips != "none":
            clips.note_unkept(shown, self._report)
        if not found:
            return []
        player, middle = takes.Player(stage), len(found[0].frames) // 2
        player.cue(found[0])
        bpy.context.scene.frame_set(found[0].frames[middle])
        size = facts.measure(shown).size_m
        for modifier in (each for item in shown for each in item.modifiers):
            modifier.show_viewport = False  # The meshes are taken, and need not be worked out on each frame.
        advanced, recorded = self._between(0.05, 0.2), []
        for done, clip in enumerate(found):
            advanced(done / len(found))
            recorded.append(player.record(clip))
        if recorded := takes.without_stillness(recorded):
            wanted.size_m, wanted.actions = size, {take.name for take in recorded}
            self._compared_at = recorded[0].name, middle
        return recorded

    def _write_and_read(self) -> Facts:
        preset, draft = self._preset, self._draft
        note_progress(self._folder, 0.7)
        if preset.look == "textures":
            textures.write_all(facts.worn_materials(), self._textures, draft.stem)
        topologies = self._examine_for_printing() if preset.thinnest_wall else {}
        WRITERS[preset.format](draft, preset)
        note_progress(self._folder, 0.85)
        readers.read_alone(draft, self._fps)
        if preset.format == "stl":
            bpy.context.scene.unit_settings.scale_length = preset.metres_per_unit
        found = self._measure_the_file()
        if preset.format == "stl":  # The importer drops one of two faces that lie on each other.
            found.triangles = (draft.stat().st_size - readers.STL_HEADER) // readers.STL_TRIANGLE
        if topologies:
            (whole,) = bpy.context.scene.objects
            printing.note_topology(examine(Surface(whole, whole.data)), topologies, self._report)
        return found

    def _measure_the_file(self) -> Facts:
        names = set(bpy.data.actions.keys())
        if self._compared_at:
            name, frame = self._compared_at
            if self._preset.clips == "first":  # The format keeps no name for it.
                names = {name} if names or bpy.data.cache_files else set()
            else:
                clips.activate(name)
            bpy.context.scene.frame_set(frame)
        found = facts.measure(set(bpy.context.scene.objects))
        if not found.triangles:
            raise BridgeError("The file came out empty, so nothing was exported.")
        return replace(found, actions=names, colours=facts.colours())

    def _examine_for_printing(self) -> dict[str, Topology]:
        surfaces = [Surface(item, item.data) for item in bpy.context.scene.objects if item.type == "MESH"]
        report, topologies = printing.examine_model(surfaces, self._preset.thinnest_wall)
        self._report.faults += report.faults
        return topologies

    def _copy_the_file(self, asked: set[Any]) -> Facts:
        if self._order.scope != "scene":
            blend.keep_only(members.with_skeletons(asked))
        if not any(scene.objects for scene in bpy.data.scenes):
            facts.refuse_if_empty(Facts(), self._order.scope)
        wanted = self._measure_the_scene()
        blend.make_local()
        blend.pack(self._report)
        blend.save(self._draft)
        readers.read_alone(self._draft, self._fps)
        facts.compare(wanted, found := self._measure_the_scene(), self._report)
        return found

    def _measure_the_scene(self) -> Facts:
        shown = scope.shown(set(bpy.context.scene.objects), with_colliders=False)
        return replace(facts.measure(shown), actions={action.name for action in bpy.data.actions if action.users})

    def _run_simulations(self) -> None:
        """What Blender has only cached does not come with the copy."""
        scene = bpy.context.scene
        owners = [*(each for item in scene.objects for each in (*item.modifiers, *item.particle_systems))]
        caches = [getattr(owner, "point_cache", None) for owner in (*owners, scene.rigidbody_world)]
        unbaked = any(cache and not cache.is_baked for cache in caches) or any(getattr(e, "bakes", ()) for e in owners)
        if unbaked and (now := scene.frame_current) > scene.frame_start:
            posed = poses.read()
            for frame in range(scene.frame_start, now + 1):
                scene.frame_set(frame)
            poses.write(posed)
        if bpy.app.autoexec_fail:
            self._report.lost.append("Drivers and scripts that need Python were not run.")

    def _note_what_the_format_lacks(self, seen: Facts, found: list[clips.Clip]) -> None:
        had = {"materials": self._preset.look == "none" and seen.materials, "animation": found}
        had |= {"shape keys": seen.shape_keys}
        if self._preset.look != "picture" and (kinds := [kind for kind, present in had.items() if present]):
            self._report.notes.append(f"{self._preset.format.upper()} holds no {' or '.join(kinds)}.")

    def _between(self, start: float, end: float) -> Callable[[float], None]:
        return lambda fraction: note_progress(self._folder, start + fraction * (end - start))

    def _result(self, found: Facts) -> Json:
        figures = {"size_m": [float(f"{side:.4g}") for side in found.size_m], "triangles": found.triangles}
        names = {"materials": sorted(found.materials)[:50], "bones": found.bones, "actions": sorted(found.actions)[:50]}
        return figures | names | asdict(self._report)
