"""Finding joints in points that cover a body. It faces -Y, and stands on the origin."""

import numpy as np

from ...api.errors import BridgeError
from .anatomy import Array, species_named

_ROWS = 100


def human_joints(points: Array) -> dict[str, Array]:
    """Of the trunk and the left limbs, for a height of 1."""
    x, _, z = points.T
    front = np.zeros((_ROWS + 1, int(np.abs(x).max() * _ROWS) + 2), bool)
    front[(z * _ROWS).astype(int), (np.abs(x) * _ROWS).astype(int)] = True
    widths = front.argmin(axis=1) / _ROWS  # From the middle to the first gap.
    neck = _neck_row(widths) / _ROWS
    crotch = z[(np.abs(x) < 0.003) & (z > 0.15)].min(initial=0.6 * neck)
    hip = crotch + 0.06 * neck if crotch > 0.3 * neck else 0.6 * neck  # A skirt hides the crotch.
    waist, chest = np.percentile(widths[int(hip * _ROWS) : int((hip + 0.7 * (neck - hip)) * _ROWS)], (20, 50))
    trunk_width = float(min(chest, 1.25 * waist))  # Thick arms can join half of the rows.
    core = points[np.abs(x) < max(trunk_width, 0.02)]
    levels = (hip + 0.02, hip + 0.25 * (neck - hip), hip + 0.55 * (neck - hip), neck - 0.015, neck + 0.25 * (1 - neck))
    trunk = np.array([(0, _slice(core, level)[1], level) for level in levels])
    trunk[4, 1] = trunk[3, 1]  # The face would pull it forwards.
    arm = _arm(points, trunk_width, neck, hip)
    collar = (0.2 * arm[0, 0], trunk[3, 1], arm[0, 2] + 0.01)
    return {
        "trunk": np.vstack([trunk, (0, trunk[4, 1], 1)]),
        "arm": np.vstack([collar, arm]),
        "leg": _leg(points[(x > 0) & ((x < 1.5 * trunk_width) | (z < 0.65 * hip))], hip),
    }


def _neck_row(widths: Array) -> int:
    """The narrowest under the head. A figure with no neck has it where its shoulders end."""
    widest_above, rows = np.maximum.accumulate(widths[::-1])[::-1], range(55, 93)
    narrow = [row for row in rows if widths[row] < min(0.9 * widest_above[row], 0.6 * widths[:row].max())]
    over_shoulders = next((row for row in rows if widest_above[row] < 0.6 * widest_above[rows[0]]), 85)
    return min(narrow, key=lambda row: widths[row], default=over_shoulders)


def _arm(points: Array, trunk_width: float, neck: float, hip: float) -> Array:
    x, _, z = points.T
    reach = x[z > 0.6 * hip].max()
    over = points[(np.abs(x - 1.15 * trunk_width) < 0.01) & (z < neck + 0.01)]
    if reach < 1.8 * trunk_width or not len(over):
        raise BridgeError("No arm stands out from the body. The mesh must be an upright figure in a T-pose or A-pose.")
    top = over[over[:, 2] > over[:, 2].max() - 0.06]
    shoulder = np.array([1.15 * trunk_width, _middle(top)[1], top[:, 2].max() - 0.033])
    limb = points[(x > max(1.3 * trunk_width, 0.6 * reach)) & (z > 0.6 * hip) & ((z < neck) | (x > 0.8 * reach))]
    away = np.linalg.norm(limb - shoulder, axis=1)
    tip = _middle(limb[away > away.max() - 0.015])
    outer = points[x > 1.2 * trunk_width]
    along = (outer - shoulder) @ (tip - shoulder) / np.sum((tip - shoulder) ** 2)
    is_arm = np.linalg.norm(outer - shoulder - np.outer(along, tip - shoulder), axis=1) < 0.08
    elbow, wrist = (_middle(outer[is_arm & (np.abs(along - share) < 0.03)]) for share in (0.42, 0.77))
    return np.array([shoulder, elbow, wrist, tip])


def _leg(points: Array, hip: float) -> Array:
    thigh, knee, ankle = (_slice(points, share * hip) for share in (0.8, 0.54, 0.16))
    foot = points[points[:, 2] < 0.07 * hip]
    toe = _middle(foot[foot[:, 1] < foot[:, 1].min() + 0.015])
    toe[1:], ankle[2] = (min(foot[:, 1].min(), ankle[1] - 0.02), 0.015 * hip), 0.09 * hip
    ball = (*(0.3 * ankle + 0.7 * toe)[:2], toe[2])
    return np.array([(0.93 * thigh[0], thigh[1], hip), knee, ankle, ball, toe])


def quadruped_joints(points: Array) -> dict[str, Array]:
    """A dog's skeleton, stretched to meet the feet, the back, the nose and the end of the tail."""
    x, y, z = points.T
    feet = points[(z < 0.06 * z.max()) & (x > 0)]
    between = _middle(feet)[1]
    front, hind = _middle(feet[feet[:, 1] < between]), _middle(feet[feet[:, 1] >= between])
    waist = points[np.abs(y - between) < 0.05 * (hind[1] - front[1])]
    if hind[1] - front[1] < 0.25 * z.max() or not len(waist) or waist[:, 2].min() < 0.1 * z.max():
        raise BridgeError("The mesh does not stand on front and hind legs along Y. Turn it to face -Y, with Z up.")
    joints = species_named("dog").joints
    start, end = (joints[leg][-2:, 1].mean() for leg in ("front", "hind"))
    scale = np.array([(front[0] + hind[0]) / 2 / joints["hind"][-1, 0], (hind[1] - front[1]) / (end - start), 0])
    scale[2] = waist[:, 2].max() / 0.97
    joints = {chain: (each - (0, start, 0)) * scale + (0, front[1], 0) for chain, each in joints.items()}
    trunk, tail, upper = joints["trunk"], joints["tail"], points[z > 0.15 * z.max()]
    trunk[5] = _middle(upper[upper[:, 1] < upper[:, 1].min() + 0.02 * scale[1]]) * (0, 1, 1)
    skull = 0.45 * trunk[3, 1] + 0.55 * trunk[5, 1]
    trunk[4] = _middle(points[np.abs(y - skull) < 0.03 * scale[1]]) * (0, 1, 1)
    tip = _middle(upper[upper[:, 1] > upper[:, 1].max() - 0.02 * scale[1]]) * (0, 1, 1)
    joints["tail"] = np.linspace(tail[0], tip, len(tail))
    return joints


def _slice(points: Array, level: float) -> Array:
    return _middle(points[np.abs(points[:, 2] - level) < 0.01])


def _middle(points: Array) -> Array:
    if not len(points):
        raise BridgeError("The mesh has nothing where a joint should be. It must be a whole body, standing with Z up.")
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)
