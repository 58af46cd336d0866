"""Kitchens, bathrooms and laundries."""

from ..plane import rectangle
from .parts import cabinet, disc, tap
from .solid import Solid, Vertex, level, oval, rounded

_PLINTH, _WORKTOP = 0.1, 0.035


def _base(solid: Solid, w: float, d: float, h: float, paint: str, columns: int, rows: int) -> None:
    solid.box("charcoal", (0, 0.04, 0), (w, d - 0.08, _PLINTH))
    cabinet(solid, paint, (0, 0, _PLINTH), (w, d, h - _PLINTH), columns, rows)


def _bowl(solid: Solid, paint: str, foot: Vertex, size: Vertex, rim: float, radius: float) -> None:
    (x, y, z), (w, d, h) = foot, size
    steps = [(0, 0, 0.02), (0, h, 0.02), (rim, h, radius), (rim * 1.25, h * 0.4, radius), (rim * 2, h * 0.2, radius)]
    solid.loft(paint, [rounded((x, y, z + up), w - 2 * inset, d - 2 * inset, r) for inset, up, r in steps])
    solid.lathe("steel", (x, y, z + h * 0.2), [(0.025, 0), (0.025, 0.003)])


def counter(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    _base(solid, w, d, h - _WORKTOP, paint, round(w / 0.6), 3)
    solid.box("oak", (0, 0, h - _WORKTOP), (w, d, _WORKTOP))


def kitchen_sink(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    bowl, deep = min(w - 0.16, 0.65), 0.2
    _base(solid, w, d, h - deep, paint, 2, 1)
    _bowl(solid, "ceramic", (0, -0.05, h - deep), (bowl, d - 0.1, deep + 0.005), 0.03, 0.04)
    for side in (-1, 1):
        x, cheek = side * (w + bowl) / 4, (w - bowl) / 2
        solid.box(paint, (x, 0.01, h - deep), (cheek, d - 0.02, deep - _WORKTOP))
        solid.box("oak", (x, 0, h - _WORKTOP), (cheek, d, _WORKTOP))
    solid.box("oak", (0, d / 2 - 0.05, h - deep), (bowl, 0.1, deep))
    tap(solid, (0, d / 2 - 0.055, h), 0.26, 0.2)


def stove(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    front = 0.04 - d / 2
    solid.box(paint, (0, 0.02, 0), (w, d - 0.04, h - 0.015))
    solid.box("screen", (0, 0.01, h - 0.015), (w, d - 0.02, 0.015))
    solid.box("screen", (0, front, h * 0.2), (w - 0.08, 0.012, h * 0.52))
    solid.box("steel", (0, front - 0.02, h * 0.75), (w - 0.1, 0.04, 0.018))
    for place, point in enumerate(rectangle(0, w * 0.48, d * 0.46)):
        radius = min(w, d) * (0.16 if place % 2 else 0.12)
        solid.lathe("steel", (point.real, point.imag, h), [(radius, 0), (radius, 0.003)])
        solid.lathe("black", (point.real, point.imag, h), [(radius * 0.85, 0), (radius * 0.8, 0.008)])
        disc(solid, "black", (w * (place - 1.5) * 0.2, front, h * 0.88), 0.02, 0.025)


def cooker_hood(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    canopy, flue = rectangle(0, w, d), rectangle(d * 0.25j, w * 0.4, d * 0.5)
    solid.loft(paint, [level(canopy, 0), level(canopy, h * 0.07), level(flue, h * 0.35), level(flue, h)])


def fridge(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    solid.box(paint, (0, 0.045, 0), (w, d - 0.09, h))
    for low, high, grip in ((0.02, 0.36, 0.2), (0.368, 1, 0.42)):
        solid.cushion(paint, (0, 0.065 - d / 2, h * low), (w, 0.06, h * (high - low)), 0.012)
        solid.box("black", (0.06 - w / 2, 0.02 - d / 2, h * grip), (0.02, 0.04, h * 0.13))


def wall_cabinet(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    cabinet(solid, paint, (0, 0, 0), (w, d, h), round(w / 0.35), grip=0.17)


def toilet(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    seat, tank = h * 0.52, d * 0.27
    bowl, y = d - tank, -tank / 2
    steps = [(0.62, 0.8, 0.08, 0), (0.6, 0.78, 0.08, 0.4), (0.9, 0.95, 0.02, 0.8), (0.96, 0.98, 0, 1)]
    solid.loft(paint, [oval((0, y + back, seat * up), w * a, bowl * b) for a, b, back, up in steps], smooth=True)
    rim = [(1, 0), (1, 0.025), (0.66, 0.025), (0.6, 0.004)]
    solid.loft("white", [oval((0, y, seat + up), w * share, bowl * share) for share, up in rim])
    solid.loft("water", [oval((0, y, seat + up), w * 0.58, bowl * 0.58) for up in (0, 0.008)])
    solid.cushion(paint, (0, d / 2 - tank * 0.8, 0), (w * 0.55, tank * 1.5, seat), 0.03)
    solid.cushion(paint, (0, (d - tank) / 2, seat - 0.02), (w, tank, h - seat + 0.015), 0.03)
    solid.lathe("steel", (0, (d - tank) / 2, h - 0.01), [(0.025, 0), (0.025, 0.01)])


def washbasin(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    _base(solid, w - 0.01, d, h - 0.13, paint, 1, 2)
    _bowl(solid, "ceramic", (0, -0.04, h - 0.13), (w, d - 0.08, 0.13), 0.03, 0.1)
    solid.box("ceramic", (0, d / 2 - 0.04, h - 0.13), (w, 0.08, 0.13))
    tap(solid, (0, d / 2 - 0.05, h), 0.15, 0.14)


def bathtub(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    _bowl(solid, paint, (0, 0, 0), (w, d, h), 0.075, 0.25)
    solid.loft("water", [rounded((0, 0, h * share), w - 0.16, d - 0.16, 0.24) for share in (0.55, 0.6)])
    with solid.placed((0.04 - w / 2, 0, h), 90):
        tap(solid, (0, 0, 0), 0.15, 0.17)


def shower(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    tray, back = 0.07, d / 2 - 0.04
    _bowl(solid, "ceramic", (0, 0, 0), (w, d, tray), 0.05, 0.05)
    solid.box("glass", (0, 0.02 - d / 2, tray), (w - 0.05, 0.008, h - tray - 0.02))
    for x in (0.02 - w / 2, w / 2 - 0.02):
        solid.box("glass", (x, 0, tray), (0.008, d - 0.05, h - tray - 0.02))
        solid.box(paint, (x, 0.01, h - 0.02), (0.02, d - 0.04, 0.02))
        solid.box(paint, (x, 0.02 - d / 2, tray), (0.024, 0.024, h - tray - 0.02))
    solid.box(paint, (0, 0.02 - d / 2, h - 0.02), (w - 0.02, 0.02, 0.02))
    solid.box(paint, (w * 0.32, 0.012 - d / 2, h * 0.45), (0.015, 0.024, 0.25))
    solid.rod(paint, (0, back, tray), (0, back, h - 0.05), 0.012)
    solid.rod(paint, (0, back, h - 0.06), (0, back - 0.3, h - 0.06), 0.012)
    solid.lathe(paint, (0, back - 0.3, h - 0.1), [(0.11, 0), (0.11, 0.012), (0.015, 0.04)])
    solid.box(paint, (0, back - 0.01, h * 0.5), (0.22, 0.05, 0.05))


def mirror(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    with solid.placed((0, d / 2, h / 2), lean=90):
        solid.loft(paint, [rounded((0, 0, z), w, h, 0.1) for z in (0, d * 0.9)])
        solid.loft("mirror", [rounded((0, 0, z), w - 0.04, h - 0.04, 0.08) for z in (d * 0.5, d)])


def washing_machine(solid: Solid, w: float, d: float, h: float, paint: str) -> None:
    front, radius = 0.04 - d / 2, min(w, h) * 0.36
    solid.loft(paint, [rounded((0, 0.02, z), w, d - 0.04, 0.02) for z in (0, h)])
    disc(solid, "steel", (0, front, h * 0.45), radius, 0.03)
    disc(solid, "screen", (0, front, h * 0.45), radius * 0.76, 0.04)
    disc(solid, "steel", (0, front, h * 0.89), 0.035, 0.025)
    solid.box("screen", (w * 0.28, front, h * 0.86), (w * 0.24, 0.008, h * 0.06))
    solid.box(paint, (-w * 0.3, front, h * 0.85), (w * 0.28, 0.016, h * 0.08))
