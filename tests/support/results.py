"""Reading what Meshwright produced, with no help from Blender."""

import io
import json
import re
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

from tests.support.blenders import need

_VALIDATOR = Path(__file__).parent.parent.parent / ".tools/node_modules/gltf-validator"
_VALIDATE = """
const [validator, ...files] = process.argv.slice(1);
Promise.all(files.map(async (file) => {
  const { issues } = await require(validator).validateBytes(new Uint8Array(require("fs").readFileSync(file)));
  return issues.messages.filter((each) => each.severity === 0).map((each) => ({ file, ...each }));
})).then((errors) => console.log(JSON.stringify(errors.flat())));
"""
_FBX_ARRAYS = {b"f": "<f4", b"d": "<f8", b"l": "<i8", b"i": "<i4", b"b": "u1"}
_FBX_NUMBERS = {b"Y": "<h", b"C": "?", b"B": "?", b"Z": "b", b"I": "<i", b"F": "<f", b"D": "<d", b"L": "<q"}


def gltf_errors(files):
    """As the Khronos validator finds them."""
    need(shutil.which("node") and _VALIDATOR.exists(), "gltf-validator")
    done = subprocess.run(["node", "-e", _VALIDATE, _VALIDATOR, *files], capture_output=True, check=True)
    return json.loads(done.stdout)


def read_glb(path):
    data = path.read_bytes()
    magic, version, length, json_length, chunk = struct.unpack_from("<4sIII4s", data)
    assert (magic, version, length, chunk) == (b"glTF", 2, len(data), b"JSON")
    return json.loads(data[20 : 20 + json_length])


def triangles(gltf):
    primitives = [primitive for mesh in gltf["meshes"] for primitive in mesh["primitives"]]
    return sum(gltf["accessors"][primitive["indices"]]["count"] for primitive in primitives) // 3


def glb_image(path, texture):
    gltf, data = read_glb(path), path.read_bytes()
    view = gltf["bufferViews"][gltf["images"][gltf["textures"][texture["index"]]["source"]]["bufferView"]]
    start = 28 + struct.unpack_from("<I", data, 12)[0] + view.get("byteOffset", 0)
    with Image.open(io.BytesIO(data[start : start + view["byteLength"]])) as image:
        return np.array(image.convert("RGBA"), int)


def stl_size(path):
    """In millimetres, as ADMesh reads it."""
    done = subprocess.run([need(shutil.which("admesh"), "admesh"), "-c", path], capture_output=True, check=True)
    assert b"Binary STL" in done.stdout
    return [float(high) - float(low) for low, high in re.findall(rb"Min . =\s*(\S+), Max . =\s*(\S+)", done.stdout)]


class Fbx:
    """A binary FBX 7.4. Each record is its name, its values and its children."""

    def __init__(self, path):
        self._file = io.BytesIO(path.read_bytes()[27:])
        top = {name: children for name, _, children in self._records()}
        self.settings, self._objects = self._properties(top["GlobalSettings"]), top["Objects"]

    def named(self, kind):
        found = [(values, children) for name, values, children in self._objects if name == kind]
        return {
            values[1].partition(b"\0")[0].decode(): {"type": values[2].decode()}
            | {name: rest[0] for name, rest, _ in children if rest}
            | self._properties(children)
            for values, children in found
        }

    def _properties(self, children):
        listed = [each for name, _, inner in children if name == "Properties70" for each in inner]
        return {values[0].decode(): values[4:] for _, values, _ in listed}

    def _records(self):
        while (head := self._take("<IIIB"))[0]:
            name, values = self._file.read(head[3]).decode(), [self._value() for _ in range(head[1])]
            yield name, values, list(self._records()) if self._file.tell() + 27 < head[0] else []

    def _value(self):
        if (kind := self._file.read(1)) in _FBX_NUMBERS:
            return self._take(_FBX_NUMBERS[kind])[0]
        if kind not in _FBX_ARRAYS:
            return self._file.read(self._take("<I")[0])
        _, is_packed, length = self._take("<III")
        data = self._file.read(length)
        return np.frombuffer(zlib.decompress(data) if is_packed else data, _FBX_ARRAYS[kind])

    def _take(self, layout):
        return struct.unpack(layout, self._file.read(struct.calcsize(layout)))


def rgba(pixels, width):
    return np.frombuffer(pixels, np.uint8).reshape(-1, width, 4).astype(int)


def brown(image):
    """Which pixels show the chair's wood."""
    red, green, blue, alpha = np.moveaxis(image, -1, 0)
    return (alpha > 250) & (red > green + 8) & (green > blue + 5) & (red < 190)
