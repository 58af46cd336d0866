"""From Markdown and code to HTML that Qt shows. Nothing in the source can act as markup."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any

from meshwright.ui.theme import Colours, colours

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_HIGHLIGHTED = 15_000
_SECTION, _LONGEST_SECTION = 1500, 2500
_FENCE = re.compile(r" *(`{3,}|~{3,})")
_TABLE_RULE = re.compile(r"\|? *:?-+:? *\|[-:| ]*\s*")


@lru_cache(maxsize=16)
def sections(text: str) -> list[str]:
    """Pieces that each render as they would in the whole, so that a long reply is drawn a little at a time."""
    if len(text) <= _SECTION:
        return [text]
    done, current, fence, opening, previous = [], "", "", "", ""
    for line in re.findall(rf"[^\n]{{1,{_LONGEST_SECTION}}}\n?|\n", text):
        at_break = not fence and not previous.strip() and bool(line[0].strip())
        if len(current) > (_SECTION if at_break else _LONGEST_SECTION):
            done.append(current)
            current = opening  # A cut inside a code block or a table starts it again.
        mark = _FENCE.match(line)
        if fence and mark and mark[1].startswith(fence) and not line[mark.end() :].strip():
            fence = opening = ""
        elif not fence and mark and "`" not in line[mark.end() :]:
            fence, opening = mark[1], line
        elif not fence and _TABLE_RULE.fullmatch(line):
            opening = previous + line
        elif not fence and not line.strip():
            opening = ""
        current, previous = current + line, line
    return [*done, current]


def render_markdown(text: str, *, coloured: bool = True) -> str:
    now = colours()
    style = f"""
        ul, ol {{ margin-left: -18px }} li {{ margin-bottom: 3px }} a {{ color: {now.accent} }}
        h1, h2, h3 {{ font-size: large }} blockquote {{ color: {now.muted}; margin-left: 14px }}
        pre {{ white-space: pre-wrap; background: {now.card} }} code {{ background: {now.card} }}
        table {{ border-collapse: collapse; margin-top: 8px }}
        td, th {{ padding: 3px 8px; border: 1px solid {now.line} }}
    """
    return f"<style>{style}</style>{_markdown(coloured).render(text)}"


def highlight(code: str, language: str, palette: Colours) -> str:
    if language not in ("python", "py", "json") or len(code) > MAX_HIGHLIGHTED:
        return escape(code)
    runs = groupby(_coloured(code, palette), key=lambda token: token[0])
    spans = ((colour, escape("".join(text for _, text in run))) for colour, run in runs)
    return "".join(f"<span style='color:{colour}'>{text}</span>" if colour else text for colour, text in spans)


def warm_up() -> None:
    """The first use compiles many patterns, which the window's thread must not wait for."""
    _markdown(False).render("- **a**")
    highlight("a", "python", Colours(*[""] * len(Colours.__dataclass_fields__)))


def _coloured(code: str, palette: Colours) -> Iterator[tuple[str, str]]:
    from pygments.lexers.python import PythonLexer  # It reads JSON well enough.
    from pygments.token import Token

    inks: dict[Any, str] = {
        Token.Comment: palette.muted,
        Token.Keyword: palette.keyword,
        Token.Operator.Word: palette.keyword,
        Token.Literal.String: palette.good,
        Token.Literal.Number: palette.accent,
        Token.Name.Function: palette.name,
        Token.Name.Builtin: palette.name,
    }
    for _, kind, text in PythonLexer().get_tokens_unprocessed(code):
        yield next((ink for family, ink in inks.items() if kind in family), ""), text


@cache
def _markdown(coloured: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    """With no HTML and no images: a name from the scene may turn up in the model's reply."""

    def show_code(code: str, language: str, _attributes: str) -> str:
        return highlight(code.rstrip(), language if coloured else "", colours())

    options = {"html": False, "highlight": show_code}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("image")
