"""Text for people, in their language. Qt's lupdate collects every literal passed to these, except inside f-strings."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def tr(text: str) -> str:
    return _translate(text)


def tr_later(text: str) -> str:
    """For constants, which exist before the language is known. Pass them to `tr` where they are shown."""
    return text


def translate_with(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate
