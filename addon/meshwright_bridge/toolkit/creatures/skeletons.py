"""The bones of bipeds and quadrupeds, and what other rigs call them."""

import re
from typing import Any

import bpy

from ..common.making import Bone, add_bones, add_object
from .anatomy import Array

CHAINS = {
    "trunk": ("Root", "Hips", "Spine", "Chest", "Neck", "Head"),
    "tail": ("Hips", "Tail1", "Tail2", "Tail3"),
    "front": ("Chest", "Shoulder.L", "FrontUpperLeg.L", "FrontLowerLeg.L", "FrontCannon.L", "FrontFoot.L"),
    "hind": ("Hips", "HindUpperLeg.L", "HindLowerLeg.L", "HindCannon.L", "HindFoot.L"),
    "arm": ("Chest", "Shoulder.L", "UpperArm.L", "LowerArm.L", "Hand.L"),
    "leg": ("Hips", "UpperLeg.L", "LowerLeg.L", "Foot.L", "Toes.L"),
}
"""Each begins with the bone that it hangs from."""

# Unreal's name comes first, then those of Mixamo and Rigify.
_ALIASES = {
    "Root": ("root",),
    "Hips": ("pelvis",),
    "Spine": ("spine_01",),
    "Chest": ("spine_02", "spine1"),
    "Neck": ("neck_01",),
    "Head": ("head",),
    "Shoulder": ("clavicle",),
    "UpperArm": ("upperarm", "arm"),
    "LowerArm": ("lowerarm", "forearm"),
    "Hand": ("hand",),
    "UpperLeg": ("thigh", "upleg"),
    "LowerLeg": ("calf", "leg", "shin"),
    "Foot": ("foot",),
    "Toes": ("ball", "toebase", "toe"),
}


def bones_through(joints: dict[str, Array], right: dict[str, Array] | None = None) -> list[Bone]:
    """The right side mirrors the left, unless it is given."""
    bones = [Bone("Root", (0, 0, 0), (0, joints["trunk"][0, 2] / 3, 0), deforms=False)]
    for chain, left in joints.items():
        sides = [(CHAINS[chain], left)]
        if CHAINS[chain][-1].endswith(".L"):
            sides.append((tuple(map(on_the_right, CHAINS[chain])), right[chain] if right else left * (-1, 1, 1)))
        for names, points in sides:
            bones += map(Bone, names[1:], points.tolist(), points[1:].tolist(), names)
    return bones


def on_the_right(name: str) -> str:
    return name.replace(".L", ".R")


def unreal_name(name: str) -> str:
    part, _, side = name.partition(".")
    return name and _ALIASES[part][0] + (side and f"_{side.lower()}")


def add_rig(name: str, bones: list[Bone]) -> Any:
    rig = add_object(name, bpy.data.armatures.new(name))
    add_bones(rig, bones)
    rig.data.display_type, rig.show_in_front = "STICK", True
    return rig


def bones_by_role(rig: Any) -> dict[str, Any]:
    """Those that are recognised, under the names in `CHAINS`."""
    parts = {name.partition(".")[0] for chain in CHAINS.values() for name in chain}
    known = {_plain(alias): part for part in parts for alias in (part, *_ALIASES.get(part, ()))}
    found: dict[str, Any] = {}
    for bone in rig.data.bones:
        name = bone.name.rpartition(":")[2].lower()
        side = re.search(r"^(left|right)|[._ ]([lr])$", name)
        if part := known.get(_plain(name[: side.start()] + name[side.end() :] if side else name)):
            found.setdefault(f"{part}.{(side[1] or side[2])[0].upper()}" if side else part, bone)
    return found


def _plain(name: str) -> str:
    return re.sub(r"[._ ]", "", name.lower())
