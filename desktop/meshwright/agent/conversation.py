"""What the model is sent of a chat. It only grows, which keeps the cache warm, until it is replaced by a summary."""

import json
from collections.abc import Iterator

from meshwright.agent import history
from meshwright.agent.model import ChatTooLong, Model, unheard
from meshwright.core.prompts import prompt
from meshwright.store.chats import Turn
from meshwright_bridge.api import Json

# The API takes 100 pictures and 32 MB in one request.
MAX_PICTURES, MAX_PICTURE_BYTES = 80, 20 * 2**20
_LONGEST_TEXT, _LONGEST_CALL, _LONGEST_RESULT = 4000, 1500, 500
_SHORTEST_RECORD = 1000


class Conversation:
    def __init__(self, earlier: list[Turn], turn: Turn, max_tokens: int, notes: list[Json]) -> None:
        """`notes` must outlast any summary."""
        self.turn, self._max_tokens, self._notes = turn, max_tokens, notes
        earlier = [each for each in earlier if each.messages]
        turn.context_tokens = earlier[-1].context_tokens if earlier else 0
        earlier = earlier[max((place for place, each in enumerate(earlier) if each.summary), default=0) :]
        stale = max((place + 1 for place, each in enumerate(earlier) if each.setup != turn.setup), default=0)
        self._earlier = history.portable(message for each in earlier[:stale] for message in _sent_of(each))
        self._earlier += [message for each in earlier[stale:] for message in _sent_of(each)]

    def messages(self) -> list[Json]:
        return _sent_of(self.turn) if self.turn.summary else self._earlier + self.turn.messages

    def is_full(self) -> bool:
        sizes = [len(block["source"]["data"]) for block in _blocks(self.messages()) if block["type"] == "image"]
        too_much = len(sizes) > MAX_PICTURES or sum(sizes) > MAX_PICTURE_BYTES
        return self.can_shrink() and (too_much or self.turn.context_tokens > self._max_tokens)

    def can_shrink(self) -> bool:
        return len(self.messages()) > 1

    async def summarise(self, model: Model) -> None:
        """From a shortened record with no pictures, so that it works even when the chat itself no longer fits."""
        record = "\n".join(_lines(self.messages()))
        room = min(len(record), self._max_tokens * 2)
        while True:
            shortened = record if room == len(record) else f"{record[: room // 4]}\n…\n{record[-room * 3 // 4 :]}"
            try:
                reply = await model.reply(prompt("summarise"), [], [history.from_user(shortened)], unheard)
                break
            except ChatTooLong:
                if (room := room // 2) < _SHORTEST_RECORD:
                    raise
        summary = history.text_block(prompt("summary", summary=reply.text.strip() or shortened[-_SHORTEST_RECORD:]))
        request = [block for block in self.turn.messages[0]["content"] if block not in self._notes]
        self.turn.summary = {"role": "user", "content": [summary, *self._notes, *request]}
        self.turn.summarised, self.turn.context_tokens = len(self.turn.messages), 0


def _sent_of(turn: Turn) -> list[Json]:
    return [turn.summary, *turn.messages[turn.summarised :]] if turn.summary else turn.messages


def _blocks(messages: list[Json]) -> Iterator[Json]:
    for block in (block for message in messages for block in message["content"]):
        yield from block["content"] if block["type"] == "tool_result" else [block]


def _lines(messages: list[Json]) -> Iterator[str]:
    for message in messages:
        for block in message["content"]:
            if block["type"] == "text":
                is_summary = message is messages[0] and block is message["content"][0]
                yield f"{message['role']}: {block['text'] if is_summary else block['text'][:_LONGEST_TEXT]}"
            elif block["type"] == "tool_use":
                yield f"call: {block['name']} {json.dumps(block['input'], ensure_ascii=False)[:_LONGEST_CALL]}"
            elif block["type"] == "tool_result":
                yield f"{'error' if block['is_error'] else 'result'}: {block['content'][0]['text'][:_LONGEST_RESULT]}"
