"""Seats, tables, beds and ornaments."""

from ..plane import turn
from .parts import books, cabinet, lamp, legs, vase
from .solid import Solid, level, oval, rounded


def sofa(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    arm, seat = min(0.16, w / 6), h * 0.52
    inner = w - 2 * arm
    places = max(round(inner / 0.7), 1)
    legs(solid, "walnut", w - 0.16, d - 0.16, 0.14, 0.028)
    solid.cushion(paint, (0, 0.01, 0.12), (w - 0.04, d - 0.04, seat - 0.25), 0.025)
    solid.cushion(paint, (0, d / 2 - 0.08, 0.12), (w - 0.02, 0.16, h - 0.2))
    for side in (-1, 1):
        solid.cushion(paint, (side * (w - arm) / 2, 0, 0.12), (arm, d, h * 0.72 - 0.12), 0.05)
    for place in range(places):
        x = inner * ((place + 0.5) / places - 0.5)
        solid.cushion(paint, (x, -0.08, seat - 0.14), (inner / places, d - 0.16, 0.15), 0.05)
        with solid.placed((x, d / 2 - 0.25, seat), lean=-12):
            solid.cushion(paint, (0, 0, 0), (inner / places - 0.01, 0.17, h - seat - 0.01), 0.07)
    for side, colour in ((-1, "mustard"), (1, "cream")) if places > 1 else ():
        with solid.placed((side * (inner / 2 - 0.22), d / 2 - 0.44, seat), -side * 18, -22):
            solid.cushion(colour, (0, 0, 0), (0.38, 0.12, (h - seat) * 0.88), 0.06)


def _top(solid: Solid, paint: str, w: float, d: float, h: float, radius: float) -> None:
    solid.loft(paint, [rounded((0, 0, z), w, d, radius) for z in (h - 0.03, h)])


def coffee_table(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    legs(solid, paint, w * 0.76, d * 0.64, h - 0.03)
    _top(solid, paint, w, d, h, 0.16)
    solid.box("navy", (-w * 0.18, 0, h), (0.26, 0.19, 0.025))
    solid.box("cream", (-w * 0.17, 0, h + 0.025), (0.21, 0.15, 0.02))
    vase(solid, "terracotta", (w * 0.22, 0, h), 0.16)


def dining_table(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    legs(solid, paint, w - 0.16, d - 0.16, h - 0.03, 0.035)
    solid.box(paint, (0, 0, h - 0.09), (w - 0.16, d - 0.16, 0.06))
    _top(solid, paint, w, d, h, 0.05)
    solid.lathe("ceramic", (0, 0, h), [(0.06, 0), (0.13, 0.04), (0.15, 0.08), (0.14, 0.08), (0.06, 0.02)])


def chair(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    seat, back = h * 0.53, d / 2 - 0.02
    legs(solid, "walnut", w - 0.07, d - 0.09, seat - 0.03, 0.02)
    solid.cushion(paint, (0, -0.01, seat - 0.04), (w, d - 0.02, 0.055), 0.025)
    for x in (0.035 - w / 2, w / 2 - 0.035):
        solid.rod("walnut", (x, back - 0.025, seat - 0.04), (x, back, h - 0.04), 0.016)
    solid.cushion(paint, (0, back - 0.015, h * 0.76), (w, 0.045, h * 0.24), 0.02)


def bench(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    legs(solid, "oak", w - 0.08, d - 0.08, h - 0.07)
    for z in (0.12, h - 0.08):
        solid.box("oak", (0, 0, z), (w - 0.02, d - 0.02, 0.025))
    solid.cushion(paint, (0, 0, h - 0.06), (w, d, 0.06), 0.025)
    for x in (-0.27, -0.15):
        solid.cushion("charcoal", (x * w, 0, 0.145), (0.09, d * 0.72, 0.07), 0.03)


def desk(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    _top(solid, paint, w, d, h, 0.02)
    for y in (0.05 - d / 2, d / 2 - 0.05):
        solid.rod("black", (0.05 - w / 2, y, 0), (0.05 - w / 2, y, h - 0.03), 0.018)
    cabinet(solid, "white", (w * 0.36 - 0.01, 0, 0), (w * 0.28, d - 0.04, h - 0.03), 1, 3)
    solid.box("steel", (-0.1, -0.04, h), (0.34, 0.23, 0.012))
    solid.box("charcoal", (-0.1, -0.01, h + 0.012), (0.3, 0.11, 0.002))
    with solid.placed((-0.1, 0.07, h + 0.006), lean=-15):
        solid.box("screen", (0, 0, 0), (0.34, 0.01, 0.22))
    lamp(solid, (w / 2 - 0.14, d / 2 - 0.14, h), 0.08, 0.34)


def office_chair(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    seat = h * 0.46
    for spoke in range(5):
        tip = turn(90 + 72 * spoke) * (min(w, d) / 2 - 0.03)
        solid.rod("black", (0, 0, 0.11), (tip.real, tip.imag, 0.055), 0.02, 0.015)
        solid.lathe("black", (tip.real, tip.imag, 0), [(0.015, 0), (0.027, 0.025), (0.015, 0.055)])
    solid.rod("steel", (0, 0, 0.09), (0, 0, seat), 0.024)
    solid.cushion(paint, (0, -0.02, seat - 0.03), (w * 0.8, d * 0.8, 0.08))
    solid.rod("black", (0, d * 0.33, seat), (0, d * 0.44, h * 0.75), 0.02)
    solid.cushion(paint, (0, d * 0.39, h * 0.58), (w * 0.74, 0.07, h * 0.42))
    for x in (-w * 0.44, w * 0.44):
        solid.rod("black", (x * 0.8, 0, seat), (x, 0, seat + 0.2), 0.012)
        solid.cushion("black", (x, -0.02, seat + 0.19), (0.05, d * 0.42, 0.03))


def bed(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    top, pillows = h * 0.52, 2 if w > 1.25 else 1
    legs(solid, "oak", w - 0.16, d - 0.16, 0.14, 0.035)
    solid.cushion("oak", (0, 0, 0.12), (w - 0.02, d - 0.02, top * 0.3), 0.015)
    solid.cushion("oak", (0, d / 2 - 0.03, 0.12), (w, 0.06, h - 0.12), 0.02)
    solid.cushion("linen", (0, -0.01, top * 0.45), (w - 0.08, d - 0.1, top * 0.55), 0.06)
    solid.cushion(paint, (0, -d * 0.15, top * 0.56), (w - 0.01, d * 0.7, top * 0.44 + 0.04), 0.07)
    solid.cushion("linen", (0, d * 0.16, top * 0.6), (w, d * 0.13, top * 0.4 + 0.06), 0.07)
    solid.cushion("cream", (0, -d * 0.33, top * 0.52), (w, d * 0.2, top * 0.48 + 0.052), 0.07)
    for pillow in range(pillows):
        with solid.placed(((w - 0.14) * ((pillow + 0.5) / pillows - 0.5), d / 2 - 0.27, top + 0.02), lean=16):
            solid.cushion("linen", (0, 0, 0), (min((w - 0.2) / pillows, 0.7), 0.4, 0.13), 0.065)


def rug(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    for inset, share, colour in ((0, 0.8, paint), (0.2, 0.9, "cream"), (0.3, 1, paint)):
        solid.box(colour, (0, 0, h * share - h * 0.8), (w - inset, d - inset, h * 0.8))


def floor_lamp(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    with solid.mapped(lambda point: (point[0], point[1] * d / w, point[2])):
        lamp(solid, (0, 0, 0), w / 2, h)
        solid.lathe(paint, (0, 0, 0), [(w * 0.37, 0), (w * 0.37, 0.025)])


def plant(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    pot, radius, count = h * 0.27, min(w, d) / 2, 18
    solid.lathe(paint, (0, 0, 0), [(radius * 0.42, 0), (radius * 0.6, pot * 0.95), (radius * 0.6, pot)])
    solid.lathe("soil", (0, 0, pot), [(radius * 0.54, 0), (radius * 0.5, 0.005)])
    solid.rod("walnut", (0, 0, pot), (0, 0, h * 0.84), 0.014, 0.007)
    for leaf in range(count):
        share = leaf / (count - 1)
        reach = min(radius * (1 + 0.3 * share), h * 0.3)
        outline = ((0, 0.012), (0.25, 0.03), (0.45, 0.42), (0.68, 0.52), (0.88, 0.32), (1, 0.02))
        with solid.placed((0, 0, h * (0.4 + 0.42 * share)), leaf * 137.5, 62 - 38 * share):
            rings = [
                oval((0, -0.2 * reach * up**3, up * reach), max(wide * reach, 0.01), 0.008) for up, wide in outline
            ]
            solid.loft("leaf", [ring[::4] for ring in rings], smooth=True)


def picture(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    solid.box("black", (0, d * 0.1, 0), (w, d * 0.8, h))
    solid.box("cream", (0, -d * 0.3, 0.02), (w - 0.04, d * 0.1, h - 0.04))
    sun = [complex(0.22 * w, 0.68 * h) + turn(22.5 * step) * 0.1 * min(w, h) for step in range(16)]
    far = [complex(x * w, z * h) for x, z in ((-0.4, 0.14), (0.2, 0.14), (-0.14, 0.72))]
    near = [complex(x * w, z * h) for x, z in ((-0.12, 0.14), (0.4, 0.14), (0.14, 0.48))]
    with solid.placed((0, 0, 0), lean=90):
        for outline, colour, out in ((sun, "mustard", 0.42), (far, paint, 0.45), (near, "terracotta", 0.5)):
            solid.loft(colour, [level(outline, d * 0.3), level(outline, d * out)])


def coat_stand(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    radius = min(w, d) / 2 - 0.015
    solid.lathe("black", (0, 0, 0), [(radius * 0.8, 0), (radius * 0.8, 0.025)])
    solid.rod("oak", (0, 0, 0), (0, 0, h), 0.02)
    for hook in range(6):
        tip, z = turn(60 * hook + 30) * radius * 0.8, h * (0.88 if hook % 2 else 0.78)
        solid.rod("oak", (0, 0, z), (tip.real, tip.imag, z + h * 0.07), 0.011)
    coat = [(radius * 0.8, 0), (radius * 0.7, h * 0.38), (radius * 0.5, h * 0.45), (0.02, h * 0.5)]
    solid.lathe(paint, (0, -radius * 0.5, h * 0.35), coat, 0.45)


def tv_unit(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    top = h * 0.38
    legs(solid, "black", w - 0.16, d - 0.14, 0.12)
    cabinet(solid, paint, (0, 0, 0.12), (w, d, top - 0.12), round(w / 0.5), grip=0.6)
    solid.box("black", (0, 0.04, top), (0.4, 0.18, 0.012))
    solid.box("black", (0, 0.06, top), (0.08, 0.03, 0.12))
    solid.box("screen", (0, 0.04, top + 0.07), (min(w * 0.9, (h - top - 0.07) * 16 / 9), 0.03, h - top - 0.07))


def _drawers(solid: Solid, w: float, d: float, h: float, paint: str, columns: int, rows: int) -> None:
    legs(solid, "walnut", w - 0.1, d - 0.12, 0.14)
    cabinet(solid, paint, (0, 0, 0.14), (w - 0.01, d, h - 0.16), columns, rows)
    solid.box("oak", (0, 0, h - 0.02), (w, d, 0.02))


def sideboard(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    _drawers(solid, w, d, h, paint, round(w / 0.4), 1)
    vase(solid, "ceramic", (-w * 0.34, 0, h), 0.26)
    books(solid, (w * 0.2, 0.03, h), w * 0.18, 0.17, 0.22)


def dresser(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    _drawers(solid, w, d, h, paint, round(w / 0.6), max(round(h / 0.27), 2))
    vase(solid, "navy", (w * 0.3, 0, h), 0.2)


def nightstand(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    _drawers(solid, w, d, h, paint, 1, 2)
    lamp(solid, (0, 0.03, h), 0.11, 0.36)


def wardrobe(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    solid.box("charcoal", (0, 0.025, 0), (w - 0.04, d - 0.05, 0.06))
    cabinet(solid, paint, (0, 0, 0.06), (w, d, h - 0.06), round(w / 0.5), grip=0.5)


def bookshelf(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    rows, inner = max(round(h / 0.37), 1), w - 0.05
    pitch = (h - 0.075) / rows
    solid.box(paint, (0, d / 2 - 0.005, 0), (inner, 0.01, h))
    for side in (-1, 1):
        solid.box(paint, (side * (w - 0.025) / 2, 0, 0), (0.025, d, h))
    for row in range(rows + 1):
        solid.box(paint, (0, -0.005, z := 0.05 + row * pitch), (inner, d - 0.01, 0.025))
        if row < rows:
            books(solid, (inner * (-0.1 if row % 2 else -0.5), 0, z + 0.025), inner * 0.6, d * 0.7, pitch * 0.75)
            vase(solid, "ceramic", (inner * (-0.3 if row % 2 else 0.3), 0, z + 0.025), min(pitch / 2, d / 1.5))


def shelving(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    rows, boxes = max(round(h / 0.45), 2), max(round(w / 0.42), 1)
    pitch = (h - 0.125) / (rows - 1)
    legs(solid, "black", w - 0.03, d - 0.03, h, 0.015)
    for row in range(rows):
        solid.box(paint, (0, 0, z := 0.1 + row * pitch), (w - 0.02, d - 0.02, 0.02))
        for box in (each for each in range(boxes) if row < rows - 1 and (each + row) % 3 != 2):
            foot = (w * ((box + 0.5) / boxes - 0.5) * 0.92, 0, z + 0.02)
            solid.cushion(("wicker", "sage")[(row + box) % 2], foot, (w / boxes * 0.78, d * 0.8, pitch / 2), 0.015)
