"""Reference images: from whatever the user drops, to a small picture that the model's API takes."""

import base64
import io
import warnings
from pathlib import Path

from PIL import Image, ImageOps

from meshwright.core.errors import UserError
from meshwright.core.pictures import BACKDROP, MAX_SIDE
from meshwright.core.text import tr
from meshwright.core.tools import Picture

MAX_MEGAPIXELS = 150
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PSD", "TGA")

# The limit above is ours to enforce, with a clearer message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read_reference(path: Path) -> Picture:
    too_large = UserError(tr("{name} has over {limit} megapixels.").format(name=path.name, limit=MAX_MEGAPIXELS))
    try:
        with Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise too_large
            image.draft("RGB", (MAX_SIDE, MAX_SIDE))
            return _encode(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError) as error:
        cause = getattr(error, "strerror", None) or tr("It is damaged, or not a PNG, JPEG, WebP or similar picture.")
        raise UserError(tr("{name} cannot be attached. {cause}").format(name=path.name, cause=cause)) from None


def pasted_reference(rgba: bytes, width: int, height: int) -> Picture:
    return _encode(Image.frombytes("RGBA", (width, height), rgba))


def _encode(image: Image.Image) -> Picture:
    """Drawn afresh, which leaves behind where and when a photo was taken."""
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 257)  # A plain conversion clips it to white.
    image = image.convert("RGBA")
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    file = io.BytesIO()
    Image.alpha_composite(Image.new("RGBA", image.size, BACKDROP), image).convert("RGB").save(file, "JPEG", quality=88)
    return Picture("image/jpeg", base64.b64encode(file.getvalue()).decode())
