"""Finding words in the Python reference, and in Blender's index of its manual."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

import bpy

from ..api import Json
from ..api.official_operations import SearchApi
from .entries import Entry, everything, root

MAX_WORDS = 20
_FILLER = frozenset("a an and are can do does for from how i in is it my of on or the to what with".split())  # noqa: SIM905
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_IN_THE_NAME = 4
_BLENDERS_WORDS = {"colour": "color", "centre": "center", "hdri": "environment", "lighting": "light", "lamp": "light"}
_SAME = dict.fromkeys(("creat", "mak"), "new") | {"delet": "remov"}


@dataclass(frozen=True)
class Passage:
    section: str
    name: str
    text: str
    url: str = ""


class Index:
    def __init__(self, passages: list[Passage], *, by_section: bool = False) -> None:
        self.passages, self._by_section = passages, by_section
        self._lowered = [f"{each.section} {each.name} {each.text}".lower() for each in passages]

    def search(self, wanted: SearchApi) -> Json:
        ranked = self._ranked(wanted.query)
        if wanted.index is not None:
            chosen = list(enumerate(ranked))[wanted.index : wanted.index + 1] if wanted.index >= 0 else []
            return {"hits": [self._hit(*each, len(self.passages)) for each in chosen], "truncated": False}
        hits = [self._hit(*each, wanted.context) for each in enumerate(ranked[: wanted.max_results])]
        return {"hits": hits, "truncated": len(ranked) > wanted.max_results}

    def _ranked(self, query: str) -> list[tuple[float, int]]:
        words = [_BLENDERS_WORDS.get(word, word) for word in re.findall(r"[^\W_]+", query[:1000].lower())]
        stems = list(dict.fromkeys(map(_stem, [word for word in words if word not in _FILLER] or words)))[:MAX_WORDS]
        holders = [
            {place for place, text in enumerate(self._lowered) if stem in text or _SAME.get(stem, stem) in text}
            for stem in stems
        ]
        rarity = [1 + math.log(len(self.passages) / (len(each) + 1) + 1) for each in holders]

        def score(place: int) -> float:
            name = self.passages[place].name
            own = [_stem(word.lower()) for word in _WORD.findall(name.removeprefix("bpy.").removeprefix("types."))]
            named = [stem in own or _SAME.get(stem) in own for stem in stems]
            points = sum(
                weight * (_IN_THE_NAME if is_named else _IN_THE_NAME / 2 if stem in name.lower() else place in held)
                for stem, weight, held, is_named in zip(stems, rarity, holders, named, strict=True)
            )
            return round(points * (1 + sum(named) / max(len(own), 1)), 2)

        counts = Counter(place for held in holders for place in held)
        most = max(counts.values(), default=0)
        scored = sorted(
            ((score(place), place) for place in counts if counts[place] == most), key=lambda pair: (-pair[0], pair[1])
        )
        if not self._by_section:
            return scored
        best: dict[str, tuple[float, int]] = {}
        for each in scored:
            best.setdefault(self.passages[each[1]].section, each)
        return list(best.values())

    def _hit(self, number: int, found: tuple[float, int], context: int) -> Json:
        score, place = found
        passage = self.passages[place]
        around = self.passages[max(place - context, 0) : place + context + 1]
        return {
            "path": passage.section,
            "text": "\n\n".join(each.text for each in around if each.section == passage.section),
            "breadcrumb": " > ".join(re.split(r"[./]", passage.name)),
            "index": number,
            "score": score,
        } | ({"url": passage.url} if passage.url else {})


def api_index() -> Index:
    return _indexes(root())[0]


def manual_index() -> Index:
    return _indexes(root())[1]


@lru_cache(maxsize=1)
def _indexes(top: Entry) -> tuple[Index, Index]:
    entries = list(everything(top))
    api = [
        Passage(each.name if each.inside else each.name.rpartition(".")[0], each.name, each.text) for each in entries
    ]
    manual = _manual({each.name.lower(): each for each in entries})
    return Index(sorted(api, key=lambda passage: passage.section)), Index(manual, by_section=True)


def _manual(entries: dict[str, Entry]) -> list[Passage]:
    """Blender ships no text of the manual, but knows which page explains each of its properties and operators."""
    pages = defaultdict(list)
    for prefix, mapping in bpy.utils.manual_map():
        for pattern, address in mapping:
            page, entry = address.partition("#")[0], entries.get(pattern.rstrip("*"))
            text = entry.text.partition("\n  ")[0] if entry else pattern.rstrip("*")
            pages[page].append(Passage(page, page.removesuffix(".html"), text, prefix + address))
    return [passage for page in sorted(pages) for passage in sorted(pages[page], key=lambda each: len(each.url))]


def _stem(word: str) -> str:
    """Enough that "baking" finds "bake", and "normals" finds "normal"."""
    return re.sub(r"(?<=...)(ing|e|es|(?<!s)s)$", "", word)
