"""What a GLB with no bones or animation holds, read directly. Blender's importer takes minutes over many meshes."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion

from ..api import Json
from .facts import Facts, plain_name

_JSON_START, _CHUNK_HEAD = 20, 8


def measure_if_still(path: Path) -> Facts | None:
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, _JSON_START - _CHUNK_HEAD)
    gltf, binary = json.loads(data[_JSON_START:][:length]), memoryview(data)[_JSON_START + length + _CHUNK_HEAD :]
    if "skins" in gltf or "animations" in gltf or any("weights" in mesh for mesh in gltf.get("meshes", ())):
        return None
    facts, corners = Facts(), []
    waiting = [(node, Matrix()) for node in gltf["scenes"][0]["nodes"]]
    for number, above in waiting:
        node = gltf["nodes"][number]
        matrix = above @ _place(node)
        waiting += [(child, matrix) for child in node.get("children", ())]
        for part in gltf["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
            placed = np.array(matrix)[:3, :3] @ _points(gltf, binary, part).T + np.array(matrix)[:3, 3:]
            corners += [placed.min(axis=1), placed.max(axis=1)]
            facts.triangles += gltf["accessors"][part["indices"]]["count"] // 3
    if corners:
        facts.size_m = np.ptp(corners, axis=0)[[0, 2, 1]].tolist()  # Y is up.
    for material in gltf.get("materials", ()):
        surface = material.get("pbrMetallicRoughness", {})
        colour = None if "baseColorTexture" in surface else tuple(surface.get("baseColorFactor", (1, 1, 1))[:3])
        facts.materials.add(material["name"])
        facts.colours[plain_name(material["name"])] = colour
    return facts


def _place(node: Json) -> Matrix:
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    return Matrix.LocRotScale(node.get("translation"), Quaternion((w, x, y, z)), node.get("scale"))


def _points(gltf: Json, binary: memoryview, part: Json) -> Any:
    accessor = gltf["accessors"][part["attributes"]["POSITION"]]
    start = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
    return np.frombuffer(binary, "<f4", accessor["count"] * 3, start).reshape(-1, 3)
