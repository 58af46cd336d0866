"""What a body does at each moment of a cycle. The feet are placed first, and the body comes down to reach them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from ...api.errors import BridgeError
from .posing import Leg, Pose, about
from .skeletons import bones_by_role


@dataclass(frozen=True)
class Gait:
    seconds: float
    footfalls: dict[str, float]
    """When each foot lands, as a share of the cycle."""
    planted: float = 1
    """The share of the cycle that a foot is down."""
    sweep: float = 0
    """How far a planted foot travels. This and the next two are shares of the hip's height."""
    lift: float = 0
    bounce: float = 0
    lowest: float = 0
    """When the body is lowest."""
    roll: float = 0
    """Degrees from side to side."""
    vault: float = 0
    """How readily the body rises again when no leg holds it down."""


_IDLE = Gait(3, {})
_ON_TWO = {"idle": _IDLE, "walk": Gait(1.1, {".L": 0, ".R": 0.5}, 0.6, 0.68, 0.06, roll=2, vault=1.5)}
_ON_FOUR = {
    "idle": _IDLE,
    "walk": Gait(1.2, {"Hind.L": 0, "Front.L": 0.25, "Hind.R": 0.5, "Front.R": 0.75}, 0.7, 0.5, 0.09, 0.004, 0.1, 1.5),
    "trot": Gait(0.7, {"Hind.L": 0, "Front.R": 0, "Hind.R": 0.5, "Front.L": 0.5}, 0.5, 0.6, 0.15, 0.008, 0.2),
    "pace": Gait(0.75, {"Hind.L": 0, "Front.L": 0, "Hind.R": 0.5, "Front.R": 0.5}, 0.5, 0.52, 0.12, 0.008, 0.25, 3),
}


class Mover:
    def __init__(self, rig: Any, motion: str, amplitude: float, *, needs_four_legs: bool) -> None:
        self._bones = bones = bones_by_role(rig)
        self._has_four = needs_four_legs or "FrontFoot.L" in bones
        self.gait, self._amplitude = (_ON_FOUR if self._has_four else _ON_TWO)[motion], amplitude
        limbs = [(end, side) for end in (("Front", "Hind") if self._has_four else ("",)) for side in (".L", ".R")]
        needed = ["Hips", *(end + part + side for end, side in limbs for part in ("UpperLeg", "LowerLeg", "Foot"))]
        if missing := [name for name in needed if name not in bones]:
            makers = "`body_build` or `rig_preset`" if self._has_four else "`body_build` or `rig_humanoid`"
            raise BridgeError(f"{rig.name!r} lacks the bones {', '.join(missing)}. Make a rig with {makers}.")
        hips, feet = (
            [bones[end + part + side].head_local for end, side in limbs[-2:]] for part in ("UpperLeg", "Foot")
        )
        standing = (hips[0] + hips[1] - feet[0] - feet[1]) / 2
        self._up = max((sign * Vector(axis) for axis in Matrix.Identity(3) for sign in (1, -1)), key=standing.dot)
        self._ahead = (hips[0] - hips[1]).cross(self._up).normalized()
        self._left, self._height = self._up.cross(self._ahead), standing.dot(self._up) * 1.08
        self._legs = [Leg.among(bones, end, side, self._ahead) for end, side in limbs]
        self.carrier = bones["Hips"]
        """The one bone that changes its place."""
        while self.carrier.use_connect:
            self.carrier = self.carrier.parent
        self._sweep = self.gait.sweep * self._height * amplitude ** (1 if amplitude < 1 else 0.6)

    @property
    def stride(self) -> float:
        return float(self._sweep / self.gait.planted)

    def cycle(self, frames: int) -> list[Pose]:
        times = [frame / frames for frame in range(frames)]
        trials = [(self._body(time, 0), time) for time in times]
        needed = [
            max(leg.shortfall(pose, self._foot(leg, time)[0], self._up) for leg in self._legs) for pose, time in trials
        ]
        apart = np.abs((np.subtract.outer(times, times) + 0.5) % 1 - 0.5)
        crouches = (np.array(needed) - self.gait.vault * self._height * apart**2).max(axis=1, initial=0)
        poses = [self._body(time, crouch) for time, crouch in zip(times, crouches.tolist(), strict=True)]
        for pose, time in zip(poses, times, strict=True):
            for leg in self._legs:
                foot, toes = self._foot(leg, time)
                leg.solve(pose, foot)
                if leg.toes:
                    pose.moves[leg.toes] = toes
        return poses

    def _step(self, leg: Leg, time: float) -> tuple[float, float]:
        """How far ahead a foot is, from 0.5 to -0.5 while it is down, and how much of its swing is done."""
        if not self.gait.footfalls:
            return 0, 0
        phase, planted = (time - self.gait.footfalls[leg.name]) % 1, self.gait.planted
        if phase <= planted:
            return 0.5 - phase / planted, 0
        swing = (phase - planted) / (1 - planted)
        eased = swing**2 * (3 - 2 * swing)
        # It leaves and meets the ground at the ground's own speed.
        return eased - 0.5 - (swing - eased) * (1 - planted) / planted, swing

    def _foot(self, leg: Leg, time: float) -> tuple[Any, Any]:
        """The movements of the foot and of its toes. It tips about the ball, so the heel rises and nothing digs in."""
        ahead, swing = self._step(leg, time)
        arc, size = math.sin(math.pi * swing), min(self._amplitude, 1.3)
        lift = self.gait.lift * self._height * size * arc
        under_the_hip = (leg.upper.head_local - leg.foot.head_local).dot(self._ahead) if self.gait.sweep else 0
        offset = self._ahead * (self._sweep * (ahead - (0.08 if leg.toes else 0)) + under_the_hip * 0.6)
        shift = Matrix.Translation(offset + self._up * lift)
        if leg.toes:
            pivot, tip = leg.toes.head_local, 42 * ((1 - swing) ** 1.5 if swing else max(-2 * ahead, 0) ** 2)
        else:
            pivot, tip = leg.foot.tail_local, (85 if leg.name.startswith("Front") else 45) * arc**2 * (1.3 - swing)
            tip *= 1 if self._has_four else 0.3
        return shift @ about(pivot, Matrix.Rotation(math.radians(tip * min(size, 1)), 4, self._left)), shift

    def _body(self, time: float, crouch: float) -> Pose:
        pose, gait, bone = Pose(), self.gait, self._bones.get

        def wave(beats: int = 1, late: float = 0) -> float:
            return self._amplitude * math.cos(math.tau * beats * (time - late))

        if gait.footfalls:
            rise, sway = -gait.bounce * wave(2, gait.lowest), gait.roll * 0.008 * wave(1, 0.3)
        else:
            rise, sway = 0.002 * wave(), 0.008 * wave(1, 0.25)
        pose.moves[self.carrier] = Matrix.Translation(
            self._up * (rise * self._height - crouch) + self._left * sway * self._height
        )
        if gait.footfalls:
            twist = 2 if self._has_four else 5
            pose.turn(bone("Hips"), self._ahead, gait.roll * wave(1, 0.25))
            pose.turn(bone("Hips"), self._up, -twist * wave())
            pose.turn(bone("Spine"), self._up, twist * wave())
            pose.turn(bone("Spine"), self._ahead, -gait.roll * wave(1, 0.25))
            pose.turn(bone("Chest"), self._up, twist * wave())
            pose.turn(bone("Neck"), self._up, -twist * wave())
            pose.turn(bone("Neck"), self._left, 7 + 2.5 * wave(2, 0.3) if self._has_four else wave(2))
            pose.turn(bone("Head"), self._left, -5 - 1.5 * wave(2, 0.35) if self._has_four else 0)
        else:
            pose.turn(bone("Chest"), self._left, -0.8 * wave())
            pose.turn(bone("Neck"), self._left, 1.5 * wave(1, 0.1))
            pose.turn(bone("Head"), self._up, 6 * wave(1, 0.25))
        for number in (1, 2, 3):
            pose.turn(bone(f"Tail{number}"), self._up, 8 * wave(1, number * 0.1))
        for leg in self._legs:
            if self._has_four:
                self._fold(pose, leg, time)
            else:
                swing = (1 if leg.name == ".L" else -1) * 15 * wave() if gait.footfalls else wave()
                self._hang_arm(pose, leg.name, swing)
        return pose

    def _fold(self, pose: Pose, leg: Leg, time: float) -> None:
        ahead, swing = self._step(leg, time)
        reach, arc = ahead * self._sweep / self._height, math.sin(math.pi * swing)
        folded = arc * math.sqrt(self.gait.lift * min(self._amplitude, 1.3))
        if leg.name.startswith("Front"):
            pose.turn(self._bones.get("Shoulder" + leg.name[-2:]), self._left, -45 * reach)
            pose.turn(leg.cannon, self._left, 190 * folded * arc * (1.3 - swing * 0.7))
        else:
            pose.turn(leg.cannon, self._left, -80 * folded + 140 * min(reach, 0) ** 2)

    def _hang_arm(self, pose: Pose, side: str, swing: float) -> None:
        """From a T-pose or an A-pose. `swing` is degrees backwards."""
        upper, lower = self._bones.get("UpperArm" + side), self._bones.get("LowerArm" + side)
        if upper and lower:
            hanging = self._left * (0.17 if side == ".L" else -0.17) - self._up
            pose.aim(upper, pose.head(lower), pose.head(upper) + hanging * self._height)
            pose.turn(upper, self._left, swing + 5)
            pose.turn(lower, self._left, 0.5 * swing - (14 if self.gait.footfalls else 8))
