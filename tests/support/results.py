"""Reading what Meshwright produced, with no help from Blender."""

import json
import struct

import numpy as np


def read_glb(path):
    data = path.read_bytes()
    magic, version, length, json_length, chunk = struct.unpack_from("<4sIII4s", data)
    assert (magic, version, length, chunk) == (b"glTF", 2, len(data), b"JSON")
    return json.loads(data[20 : 20 + json_length])


def triangles(gltf):
    primitives = [primitive for mesh in gltf["meshes"] for primitive in mesh["primitives"]]
    return sum(gltf["accessors"][primitive["indices"]]["count"] for primitive in primitives) // 3


def stl_size(path):
    facets = np.frombuffer(path.read_bytes(), [("normal", "<3f4"), ("corners", "<(3,3)f4"), ("_", "<u2")], offset=84)
    return np.ptp(facets["corners"].reshape(-1, 3), axis=0).tolist()


def rgba(pixels, width):
    return np.frombuffer(pixels, np.uint8).reshape(-1, width, 4).astype(int)


def brown(image):
    """Which pixels show the chair's wood."""
    red, green, blue, alpha = np.moveaxis(image, -1, 0)
    return (alpha > 250) & (red > green + 8) & (green > blue + 5) & (red < 190)
