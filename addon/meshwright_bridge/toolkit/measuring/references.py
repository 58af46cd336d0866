"""Pictures to model against."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler
from numpy.typing import NDArray

from ...api import Json
from ...api.errors import BridgeError
from ...api.operations import FLAT_VIEWS
from ...api.toolkit.measuring import ReferenceImageAdd, SilhouetteCompare
from ...bulk import Mask
from ...evidence.solids import Part
from ...picture.cameras import looking_from
from ...picture.colours import to_srgb
from ..common.lookup import objects_named
from ..common.making import add_object
from ..common.values import in_units, point_in_metres, readable, refuse_past
from .shapes import Families, middle, shape_of

MAX_PIXELS = 40_000_000
_CELLS, _BANDS = 160, 8


def reference_image_add(order: ReferenceImageAdd) -> Json:
    if order.width and order.height:
        raise BridgeError("Give `width` or `height`, not both: the picture keeps its proportions.")
    image = _loaded(bpy.data, readable(order.path))
    aspect = image.size[0] / image.size[1]
    height = order.width / aspect if order.width else order.height or in_units(2)
    item = add_object(order.name or f"Reference {order.view}", None)
    item.empty_display_type, item.data = "IMAGE", image
    item.empty_display_size, item.rotation_euler = height * max(aspect, 1), _facing(order.view)
    item.location = order.location or (0, 0, 0 if order.view in ("top", "bottom") else height / 2)
    item.use_empty_image_alpha, item.color[3] = True, order.opacity
    item.empty_image_depth, item.empty_image_side = "BACK", "FRONT"
    return {"object": item.name, "size_m": point_in_metres([height * aspect, height]), "pixels": list(image.size)}


def silhouette_compare(order: SilhouetteCompare) -> Json:
    wanted = _subject(read_picture(readable(order.path)), order.threshold)
    shape = shape_of(Families().shown(objects_named(order.objects)))
    seen = Part(
        shape.owner, (shape.points - middle(shape)) @ np.array(_facing(order.view).to_matrix()), shape.triangles
    )
    width, height, _ = seen.high - seen.low
    if not len(seen.triangles) or min(width, height) <= 1e-6 * seen.size:
        raise BridgeError(f"{shape.owner!r} shows no surface from the {order.view}.")
    rows, columns = wanted.shape
    steps = (np.arange(_CELLS) + 0.501) / _CELLS - 0.5
    across = steps * max(width / height, columns / rows)  # In heights, from the middle.
    x, y, depth = middle(seen)[0] + across * height, middle(seen)[1] + steps * height, seen.high[2] + seen.size
    model = np.array([[seen.tree.ray_cast((u, v, depth), (0, 0, -1))[0] is not None for u in x] for v in y])
    at = np.floor(across * rows + columns / 2).astype(int)
    picture = np.pad(wanted, ((0, 0), (1, 1)))[np.ix_(((steps + 0.5) * rows).astype(int), at.clip(-1, columns) + 1)]
    model_bands, picture_bands = (each[::-1].reshape(_BANDS, -1).sum(axis=1) for each in (model, picture))
    either = max(int((model | picture).sum()), 1)
    return {
        "overlap": round((model & picture).sum() / either, 3),
        "only_in_model": round((model & ~picture).sum() / either, 3),
        "only_in_picture": round((picture & ~model).sum() / either, 3),
        "width_to_height": {"model": round(width / height, 3), "picture": round(columns / rows, 3)},
        "model_width_over_picture_top_to_bottom": (model_bands / picture_bands.clip(1)).round(2).tolist(),
    }


def read_picture(file: Path) -> NDArray[Any]:
    """RGBA from 0 to 1 as a screen shows it, the bottom row first. The open file is not touched."""
    with bpy.data.temp_data() as data:
        image = _loaded(data, file)
        width, height = image.size
        pixels = np.empty((height, width, 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        if image.is_float:
            pixels[..., :3] = to_srgb(pixels[..., :3].clip(0, 1))
    return pixels


def _loaded(data: Any, file: Path) -> Any:
    try:
        image = data.images.load(str(file))
    except RuntimeError:
        image = None
    if image is None or not image.size[0]:
        raise BridgeError(f"{file.name} is not a picture that Blender can read.")
    refuse_past(MAX_PIXELS, image.size[0] * image.size[1], "pixels")
    return image


def _facing(view: str) -> Euler:
    return looking_from(*FLAT_VIEWS[view])


def _subject(pixels: NDArray[Any], threshold: float) -> Mask:
    """What is not background, cropped to itself."""
    mask: Mask = pixels[..., 3] > 0.5
    if mask.all():
        background = np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)
        mask = np.abs(pixels - background).max(axis=2) > threshold
    if not mask.any():
        raise BridgeError("Nothing in the picture stands out from its background. Try a lower `threshold`.")
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
