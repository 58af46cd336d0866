"""Posing a rig with no constraints: turns about the body's own axes, and legs that are solved in closed form."""

import math
from dataclasses import dataclass
from typing import Any

from mathutils import Matrix


class Pose:
    """Each bone's movement from its rest, in the armature's space. Parents are posed before their children."""

    def __init__(self) -> None:
        self.moves: dict[Any, Any] = {}

    def of(self, bone: Any) -> Any:
        while bone and bone not in self.moves:
            bone = bone.parent
        return self.moves[bone] if bone else Matrix()

    def head(self, bone: Any) -> Any:
        return self.of(bone) @ bone.head_local

    def turn(self, bone: Any, axis: Any, degrees: float) -> None:
        """A bone that the rig lacks is passed over."""
        if bone:
            self.moves[bone] = about(self.head(bone), Matrix.Rotation(math.radians(degrees), 4, axis)) @ self.of(bone)

    def aim(self, bone: Any, point: Any, target: Any) -> None:
        """Turns it until `point` lies towards `target`."""
        head = self.head(bone)
        turn = (point - head).rotation_difference(target - head).to_matrix().to_4x4()
        self.moves[bone] = about(head, turn) @ self.of(bone)

    def basis(self, bone: Any) -> Any:
        return bone.matrix_local.inverted() @ self.of(bone.parent).inverted() @ self.of(bone) @ bone.matrix_local


def about(pivot: Any, turn: Any) -> Any:
    return Matrix.Translation(pivot) @ turn @ Matrix.Translation(-pivot)


@dataclass(frozen=True)
class Leg:
    """An animal's cannon bone is folded as the gait says, which leaves two bones to solve, as in a human."""

    name: str
    upper: Any
    lower: Any
    cannon: Any
    foot: Any
    toes: Any
    bends: Any
    """The way that its knee or elbow points."""

    @classmethod
    def among(cls, bones: dict[str, Any], end: str, side: str, ahead: Any) -> "Leg":
        parts = (bones.get(end + part + side) for part in ("UpperLeg", "LowerLeg", "Cannon", "Foot", "Toes"))
        upper, lower, cannon, foot, toes = parts
        return cls(end + side, upper, lower, cannon, foot, toes, -ahead if end == "Front" else ahead)

    def lengths(self, pose: Pose) -> tuple[float, float]:
        hip, knee, ankle = (pose.head(bone) for bone in (self.upper, self.lower, self.foot))
        return (knee - hip).length, (ankle - knee).length

    def shortfall(self, pose: Pose, foot: Any, up: Any) -> float:
        """How far the body must come down for the leg to reach, without locking straight."""
        span = pose.head(self.upper) - foot @ self.foot.head_local
        reach = max(0.98 * sum(self.lengths(pose)), (pose.head(self.upper) - pose.head(self.foot)).length * 0.997)
        height = span.dot(up)
        return float(height - math.sqrt(max(reach**2 - span.length_squared + height**2, 0)))

    def solve(self, pose: Pose, foot: Any) -> None:
        (upper, lower), hip, ankle = self.lengths(pose), pose.head(self.upper), foot @ self.foot.head_local
        span, way = (ankle - hip).length, (ankle - hip).normalized()
        along = (span**2 + upper**2 - lower**2) / (2 * span)
        outwards = (self.bends - way * self.bends.dot(way)).normalized()
        knee = hip + way * along + outwards * math.sqrt(max(upper**2 - along**2, 0))
        fold = pose.of(self.lower).inverted() @ pose.of(self.foot)
        pose.aim(self.upper, pose.head(self.lower), knee)
        pose.aim(self.lower, pose.of(self.lower) @ fold @ self.foot.head_local, ankle)
        if self.cannon:
            pose.moves[self.cannon] = pose.of(self.lower) @ fold
        pose.moves[self.foot] = foot
