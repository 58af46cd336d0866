"""Long replies, cut into pages that a model can use."""

import itertools
import math
from dataclasses import dataclass
from typing import Annotated

from meshwright.core.errors import UserError

MAX_CHARACTERS = 12_000
PAGE = MAX_CHARACTERS - 300  # Leaves room to say how to get the rest.
READ_MORE = "read_more"
_KEPT_CHARACTERS = 20_000_000
_KEPT_REPLIES = 20


@dataclass(frozen=True)
class ReadMore:
    """Read another page of a reply that was too long to show whole."""

    reply: Annotated[int, "The number that the cut reply gave."]
    page: int


class Pages:
    def __init__(self, first_number: int = 1) -> None:
        self.first_number = first_number
        self._long: dict[int, str] = {}
        self._numbers = itertools.count(first_number)

    def first(self, text: str) -> str:
        text = text.encode(errors="replace").decode()
        if len(text) <= MAX_CHARACTERS:
            return text
        number = next(self._numbers)
        while len(self._long) >= _KEPT_REPLIES or sum(map(len, self._long.values())) > _KEPT_CHARACTERS:
            del self._long[min(self._long)]
        self._long[number] = text
        return self.read(ReadMore(number, 1))

    def read(self, wanted: ReadMore) -> str:
        number, page = wanted.reply, wanted.page
        if number not in self._long:
            raise UserError(f"Reply {number} is not kept. Make the call again.")
        text = self._long[number]
        pages = math.ceil(len(text) / PAGE)
        if not 1 <= page <= pages:
            raise UserError(f"Reply {number} has pages 1 to {pages}.")
        advice = f" For more, call read_more(reply={number}, page={page + 1}), or ask for less." if page < pages else ""
        return f"{text[(page - 1) * PAGE : page * PAGE]}\n[Page {page} of {pages}.{advice}]"
