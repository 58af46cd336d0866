"""The documentation tools, in the result shapes of Blender's official MCP server."""

from ..advice.near import near
from ..api import Json
from ..api.official_operations import GetApiDocs, SearchApi, SearchManual
from ..link.call import Reply
from ..reference.entries import Entry, root
from ..reference.search import api_index, manual_index
from .services import Job

_LONGEST_PAGE, _MOST_SUGGESTIONS = 32_000, 30


def search(operation: SearchApi, _job: Job) -> Reply:
    return Reply((manual_index() if isinstance(operation, SearchManual) else api_index()).search(operation))


def read(operation: GetApiDocs, _job: Job) -> Reply:
    answer = _look_up(operation.identifier.strip().strip("`").removesuffix("()"))
    is_found = answer["kind"] in ("exact", "definition", "namespace")
    return Reply({"kind": answer["kind"], "found": is_found, "identifier": operation.identifier} | answer)


def _look_up(identifier: str) -> Json:
    wants_listing = identifier == "*" or identifier.endswith(".*")
    entry, rest = _descend(identifier.split(".")[: -1 if wants_listing else None])
    members = entry.members or (_descend(entry.base.split("."))[0].members if entry.base else [])
    if rest and entry is root():
        return _suggestions(identifier.removesuffix(".*"))
    if rest:
        names = [member.last_name for member in members]
        likely = [f"{entry.name}.{name}" for name in near(rest[0], names)]
        available = [member.last_name for member in members if not member.inside]
        return {"kind": "partial", "parent": entry.name, "available": available, "submodules": likely}
    if wants_listing:
        return {"kind": "namespace", "submodules": [member.name for member in members]}
    if not entry.inside:
        return {"kind": "definition", "content": entry.text, "examples": []}
    content = "\n\n".join([entry.text, *(member.text for member in members)])
    if len(content) > _LONGEST_PAGE:
        names = [member.last_name for member in members]
        content = f"{entry.text}\n\nIt is too long to show. Ask for one of its members: {', '.join(names)}"
    return {"kind": "exact", "content": content, "examples": []}


def _descend(names: list[str]) -> tuple[Entry, list[str]]:
    """The last entry that the names lead to, and the names that are left."""
    entry = root()
    for place, name in enumerate(names):
        if (member := _member(entry, name)) is None:
            return entry, names[place:]
        entry = member
    return entry, []


def _member(entry: Entry, name: str) -> Entry | None:
    if own := next((member for member in entry.members if member.last_name == name), None):
        return own
    base, rest = _descend(entry.base.split(".")) if entry.base else (root(), [name])
    return None if rest else _member(base, name)


def _suggestions(identifier: str) -> Json:
    ending = f".{identifier.lower()}"
    names = sorted((each.name for each in api_index().passages if each.name.lower().endswith(ending)), key=len)
    return {"kind": "suggestions", "suggestions": names[:_MOST_SUGGESTIONS]} if names else {"kind": "missing"}
