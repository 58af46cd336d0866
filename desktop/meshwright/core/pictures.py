"""Turning Blender's raw pixels into PNG files."""

import io
import math

from PIL import Image, ImageDraw, ImageFont

Lines = list[list[float]]

# Mid grey, against which both black and white models show.
BACKDROP = (122, 128, 138, 255)
MAX_SIDE = 1568  # The model API scales anything larger down.
_LEAST_SIDE = 16


def picture_png(pixels: bytes | bytearray, width: int, height: int, floor: Lines) -> bytes:
    return _png(_on_backdrop(pixels, (width, height), floor))


def sheet_png(pixels: bytes | bytearray, side: int, labels: list[str], floors: list[Lines]) -> bytes:
    """Square views in a grid, each with its label."""
    columns, each = math.ceil(math.sqrt(len(labels))), len(pixels) // len(labels)
    sheet = Image.new("RGB", (columns * side, math.ceil(len(labels) / columns) * side), BACKDROP[:3])
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(max(12, side // 28))
    for index, label in enumerate(labels):
        x, y = index % columns * side, index // columns * side
        sheet.paste(_on_backdrop(pixels[index * each : (index + 1) * each], (side, side), floors[index]), (x, y))
        pen.rectangle((x - 1, y - 1, x + side, y + side), outline=(70, 74, 82))
        pen.text((x + 8, y + 6), label.replace("_", "-"), fill="white", font=font)
    sheet.thumbnail((MAX_SIDE, MAX_SIDE))
    return _png(sheet)


def screenshot_png(pixels: bytes | bytearray, size: tuple[int, int], most_bytes: int) -> bytes | None:
    """Made smaller until it fits. None if it never does."""
    whole = Image.frombytes("RGBA", size, pixels).convert("RGB")
    side = min(max(size), MAX_SIDE)
    while side >= _LEAST_SIDE:
        (image := whole.copy()).thumbnail((side, side))
        if len(png := _png(image)) <= most_bytes:
            return png
        side = int(side * min(math.sqrt(most_bytes / len(png)), 0.9))
    return None


def _on_backdrop(pixels: bytes | bytearray, size: tuple[int, int], floor: Lines) -> Image.Image:
    grid = Image.new("L", (size[0] * 2, size[1] * 2))  # Drawn large, as Pillow's lines are not smoothed.
    for line in floor:
        ImageDraw.Draw(grid).line([at * grid.size[axis % 2] for axis, at in enumerate(line)], fill=70, width=2)
    backdrop = Image.new("RGBA", size, BACKDROP)
    backdrop.paste("white", mask=grid.reduce(2))
    return Image.alpha_composite(backdrop, Image.frombytes("RGBa", size, pixels).convert("RGBA")).convert("RGB")


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return file.getvalue()
