"""Helpers for tests of exports."""

from tests.support.results import read_glb


def export(wire, preset, path="", **options):
    """Of which nothing may be lost."""
    report = wire.ok("export", preset=preset, path=path, **options)
    assert report["lost"] == []
    return report


def node_names(path):
    return sorted(node["name"] for node in read_glb(path)["nodes"])
