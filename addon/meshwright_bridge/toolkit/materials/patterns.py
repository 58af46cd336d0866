"""The procedural patterns. Every size is in metres."""

import math

from ..nodes.sketch import Flow
from .surface import Look, Surface


def wood(on: Surface, at: Flow | None = None) -> Look:
    at = at or on.place
    from_heart = (at * (0.03, 1, 1)).math("DISTANCE", (0, -0.07, -0.11))
    years = from_heart + on.noise(0.13, 2, at * (0.14, 1, 1)) * 0.085
    ring = (years / 0.012).math("FRACT")
    late, fibre = ring.step(0.2, 0.9) - ring.step(0.88, 1), on.noise(0.003, 3, at * (0.03, 1, 1))
    dark = late * 0.55 + fibre.step(0.45, 0.75) * 0.45
    colour = on.shaded(dark.mix(on.colour, on.second), on.noise(0.06, 2, at * (0.08, 1, 1)), 0.6)
    return Look(colour, dark * 0.12, dark * -0.00012)


def planks(on: Surface) -> Look:
    row = (on.flat.parts()[1] / 0.14 + 0.37).math("FLOOR")
    joint, board = on.courses(1.4, 0.14, 0.004, 0, on.flat + on.graph.vector(row * 0.53, 0, 0))
    grain = wood(on, on.flat + board * (7, 0.9, 0.25))
    return Look(joint.mix(on.shaded(grain.colour, board, 0.3), "#20150c"), grain.rougher, grain.height - joint * 0.001)


def bark(on: Surface) -> Look:
    ridge, grit = (
        on.cracks(0.035, on.warped(0.04, 0.03) * (1, 1, 0.18)).step(0, 0.35),
        on.noise(0.012, 5, Roughness=0.7),
    )
    return Look(on.shaded(ridge.mix(on.second, on.colour), grit, 1), grit * 0.1, ridge * 0.006 + grit * 0.004)


def marble(on: Surface) -> Look:
    def veins(size: float, width: float) -> Flow:
        field = on.noise(size, 7, slanted, Roughness=0.58, Distortion=0.6)
        return (1 - (field - 0.5).math("ABSOLUTE").step(0, width)) * on.noise(size * 0.7, 1).step(0.35, 0.7)

    slanted = on.graph("Mapping", on.place, vector_type="TEXTURE", Rotation=(20, 35, 30), Scale=(2.5, 1, 1))
    dark = veins(0.4, 0.014) * 0.8 + veins(0.15, 0.02) * 0.35 + on.noise(0.2, 6, slanted).step(0.45, 0.85) * 0.35
    return Look(dark.mix(on.colour, on.second), dark * 0.06, dark * -0.00001)


def granite(on: Surface) -> Look:
    tone, dark, _ = on.cells(0.006, on.warped(0.005, 0.006))["Color"].parts()
    fleck = dark + on.noise(0.04) > 1.25
    return Look(fleck.mix(on.shaded(on.colour, tone, 0.55), on.second), fleck * 0.05, tone * 0.00001)


def stone(on: Surface) -> Look:
    rough, chips = on.noise(0.25, 9, Roughness=0.68), on.cells(0.16, on.warped(0.12, 0.12) * (1, 1, 1.8))
    colour = on.shaded(rough.step(0.35, 0.65).mix(on.second, on.colour), on.noise(0.008), 0.6)
    return Look(colour, rough * 0.1, rough * 0.04 + chips * 0.03)


def cobblestone(on: Surface) -> Look:
    at, grit = on.warped(0.08, 0.03, on.flat), on.noise(0.02, 5, Roughness=0.7)
    edge = on.cracks(0.13, at, voronoi_dimensions="2D", Randomness=0.8)
    tone = on.cells(0.13, at, voronoi_dimensions="2D", Randomness=0.8)["Color"].parts()[0]
    colour = edge.step(0.02, 0.08).mix(on.second, on.shaded(on.colour, tone, 0.5))
    return Look(on.shaded(colour, grit, 0.8), grit * 0.1, edge.step(0, 0.22) * 0.009 + grit * 0.003)


def brick(on: Surface) -> Look:
    joint, tone = on.courses(0.225, 0.075, 0.012, 0.5, on.warped(0.02, 0.004, on.flat))
    grit = on.noise(0.02, 5, Roughness=0.75)
    colour = on.shaded(joint.mix(on.shaded(on.colour, tone, 0.45), on.second), grit, 0.8)
    return Look(colour, joint * 0.1, grit * 0.002 - joint * 0.003)


def tiles(on: Surface) -> Look:
    joint, tone = on.courses(0.15, 0.15, 0.006, 0)
    colour = joint.mix(on.shaded(on.colour, tone, 0.12), on.second)
    return Look(colour, joint * 0.7, on.noise(0.06, 0) * 0.0005 - joint * 0.001)


def concrete(on: Surface) -> Look:
    cloud, grit = on.noise(0.3, 8, Roughness=0.72), on.noise(0.004)
    pit = 1 - (on.cells(0.022) + on.noise(0.07, 1) * 0.6).step(0.36, 0.46)
    colour = on.shaded(cloud.step(0.35, 0.7).mix(on.colour, on.second), grit - pit * 0.8, 0.4)
    return Look(colour, cloud * 0.1, grit * 0.0004 + cloud * 0.002 - pit * 0.001)


def plaster(on: Surface) -> Look:
    trowel = on.noise(0.09, 5, Distortion=1.2).step(0.4, 0.62)
    return Look(trowel.mix(on.second, on.colour), trowel * -0.1, trowel * 0.0008 + on.noise(0.004) * 0.0004)


def asphalt(on: Surface) -> Look:
    gravel = on.cells(0.007)
    colour = gravel["Color"].parts()[0].step(0.6, 1.1).mix(on.colour, on.second)
    return Look(on.shaded(colour, on.noise(0.5, 5), 0.7), gravel * 0.1, gravel * -0.0015)


def grass(on: Surface) -> Look:
    blades = on.noise(0.012, 3, on.warped(0.05, 0.06), Roughness=0.7, Distortion=1.5).step(0.25, 0.75)
    colour = on.noise(0.45, 6, Roughness=0.7).step(0.4, 0.7).mix(on.colour, on.second)
    return Look(on.shaded(colour, blades, 0.8), blades * -0.1, blades * 0.004 + on.noise(0.08) * 0.02)


def soil(on: Surface) -> Look:
    clods, pebble = on.noise(0.07, 7, Roughness=0.72), 1 - on.cells(0.03, on.warped(0.02, 0.015)).step(0.18, 0.3)
    colour = on.shaded((pebble * 0.7).mix(on.colour, on.second), clods, 1.4)
    return Look(colour, pebble * -0.2, clods * 0.02 + pebble * 0.003)


def sand(on: Surface) -> Look:
    ripple = on.graph("TexWave", on.flat, Scale=3.5, Distortion=7, Detail=1, Detail_Scale=1.3)
    grains = on.noise(0.002, 1)
    return Look(grains.step(0.4, 0.8).mix(on.colour, on.second), grains * 0.1, ripple * 0.005 + grains * 0.0005)


def snow(on: Surface) -> Look:
    drift, crystals = on.noise(0.25, 5), on.noise(0.004, 1)
    colour = drift.step(0.3, 0.55).mix(on.second, on.colour)
    return Look(colour, crystals.step(0.6, 0.7) * -0.4, drift * 0.04 + crystals * 0.001)


def water(on: Surface) -> Look:
    waves = on.noise(0.2, 2, on.place * (1, 1.6, 1), Distortion=0.7)
    return Look(waves.mix(on.second, on.colour), waves * 0.01, waves * 0.02)


def fabric(on: Surface) -> Look:
    _, thread = _weave(on, 0.0015, 1)
    slubs = (on.noise(0.003, 2, on.flat * (0.08, 1, 1)) + on.noise(0.003, 2, on.flat * (1, 0.08, 1))) / 2
    colour = on.shaded(slubs.step(0.42, 0.68).mix(on.colour, on.second), thread, 0.25)
    return Look(colour, slubs * 0.1, thread * 0.0002 + slubs * 0.001)


def carbon_fibre(on: Surface) -> Look:
    is_warp, tow = _weave(on, 0.004, 2)
    return Look(on.shaded(is_warp.mix(on.colour, on.second), tow, 0.5), is_warp * 0.12, tow * 0.0001)


def leather(on: Surface) -> Look:
    grain, patina = on.cracks(0.004).step(0, 0.25), on.noise(0.09, 6, Roughness=0.65)
    crease = on.cracks(0.035, on.warped(0.03, 0.03)).step(0, 0.07)
    colour = on.shaded(patina.step(0.3, 0.7).mix(on.second, on.colour), grain * crease, 0.14)
    return Look(colour, grain * -0.08, grain * 0.00015 + crease * 0.00015 + patina * 0.002)


def brushed_metal(on: Surface) -> Look:
    lines = on.noise(0.003, 4, on.flat * (0.008, 1, 1), Roughness=0.8)
    return Look(lines.step(0.35, 0.75).mix(on.colour, on.second), (lines - 0.5) * 0.35, lines * 0.00003)


def worn_metal(on: Surface) -> Look:
    dull, scratch = on.noise(0.12, 7, Roughness=0.72).step(0.35, 0.7), _scratches(on)
    colour = on.shaded(dull.mix(on.colour, on.second), scratch + 0.5, 0.4)
    return Look(colour, dull * 0.25, on.noise(0.06, 1) * 0.001 - scratch * 0.0001)


def rust(on: Surface) -> Look:
    rusty, flakes = on.worn(on.noise(0.18, 9, Roughness=0.72), 0.06), on.noise(0.025, 6, Roughness=0.8)
    crust = flakes.step(0.35, 0.68).mix(on.graph("HueSaturation", Color=on.colour, Hue=0.48, Value=0.22), on.colour)
    return Look(rusty.mix(on.second, crust), rusty * 0.5, rusty * flakes * 0.0018, 1 - rusty)


def scratched_paint(on: Surface) -> Look:
    chipped = on.worn(on.noise(0.1, 8, Roughness=0.7), 0.008)
    bare = chipped.math("MAXIMUM", _scratches(on) * on.wear.step(0, 0.3))
    return Look(bare.mix(on.shaded(on.colour, on.noise(0.15, 5), 0.3), on.second), bare * 0.1, bare * -0.0003, bare)


def _scratches(on: Surface) -> Flow:
    lines = 1 - on.cracks(0.07, on.place * (0.4, 1, 1.3)).step(0.003, 0.014)
    return lines * on.noise(0.045, 2).step(0.52, 0.62)


def _weave(on: Surface, pitch: float, floats: int) -> tuple[Flow, Flow]:
    """1 where the warp is on top, and how high the thread there stands."""
    u, v, _ = (on.flat / pitch).parts()
    is_warp = (u.math("FLOOR") + v.math("FLOOR")) % (2 * floats) < floats - 0.5
    return is_warp, (is_warp.mix(v, u).math("FRACT") * math.pi).math("SINE")
