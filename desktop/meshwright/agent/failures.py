"""What went wrong with a model's API, in plain words with the next step."""

import re
from typing import Any

from meshwright.agent.model import ChatTooLong
from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.store.keys import Credential

_TOO_LONG = re.compile(r"prompt is too long|context[ _](length|size|window)|too many (images|tokens)", re.IGNORECASE)


def failure(credential: Credential, model: str, said: str, kind: str | None, response: Any) -> UserError:
    """An error inside a stream has the stream's own status."""
    said, status = said.replace(credential.key, "[your key]")[:500], response.status_code if response else 200
    if status == 401:
        return UserError(
            tr("The API key was not accepted. Make a new one with your provider, and enter it in Settings.")
        )
    if status == 402 or kind in ("billing_error", "insufficient_quota") or "credit balance" in said:
        text = tr(
            "This API account is out of credit. Add some on your provider's billing page. "
            "A chat subscription, such as Claude Pro or Max, does not include API credit."
        )
    elif status == 403:
        text = tr("This API key may not use {model} ({said}). Choose another model or key in Settings.")
    elif status == 404:
        text = tr("The model {model!r} was not found. Check its name, and the API address, in Settings.")
    elif status == 429 or kind == "rate_limit_error":
        text = tr("The API's rate limit was reached. Wait {wait:.0f} s, then send again.")
    elif status == 413 or _TOO_LONG.search(said):
        return ChatTooLong(
            tr("This chat has grown too long for the model. Start a new chat: your scene stays as it is.")
        )
    elif status >= 500 or status == 200:
        text = tr("The model is overloaded or having trouble ({said}). Send your message again in a moment.")
    else:
        text = tr("The API refused the request: {said} If it happens again, start a new chat.")
    return UserError(text.format(model=model, said=said, wait=(response and retry_after(response)) or 60))


def no_connection(credential: Credential) -> UserError:
    text = tr(
        "The connection to {address} failed or was cut. Check your internet connection, then send your message again."
    )
    return UserError(text.format(address=credential.base_url))


def no_reply(credential: Credential) -> UserError:
    return UserError(
        tr("{address} sent no reply. Check the API address in Settings.").format(address=credential.base_url)
    )


def retry_after(response: Any) -> float:
    seconds = response.headers.get("retry-after", "")
    return float(seconds) if seconds.replace(".", "", 1).isdigit() else 0
