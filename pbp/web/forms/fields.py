"""Turning a form's flat fields into an action's, guided by the action's own types.

A repeated name is a list. `rows.x.name` is a field of the row x. `names:list` is split at
commas. A blank field counts as left out, and so does a row whose first field is blank, unless
something else in that row was changed. The row `@2` has 2 as its first field once any of it is
filled in. A name that begins with `_` is the page's own, and no part of the action.
"""

import json
import re
from collections.abc import Collection
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel
from werkzeug.datastructures import MultiDict

from pbp.markup.decoding import decode
from pbp.table import Malformed
from pbp.table.commands import arguments
from pbp.table.rules import Rules

# What a form says about itself.
OWN = {"csrf_token", "form", "key", "preview", "do", "import"}

Tree = dict[str, Any]
_VALUES = ""


class _Changed(list[str]):
    """The values of a field that its reader changed."""


def request_from(
    form: MultiDict[str, str], rules: Rules, imported: bytes = b"", changed: Collection[str] = ()
) -> dict[str, Any]:
    tree: Tree = {}
    for name, values in form.lists():
        if name not in OWN and not name.startswith("_"):
            path, _, split = name.partition(":")
            node = tree
            for part in path.split(".")[:4]:
                node = node.setdefault(part or "_", {})
            typed = (
                [part for value in values for part in arguments.parts(value)] if split else values
            )
            node.setdefault(_VALUES, _Changed() if name in changed else []).extend(typed)
    kind = rules.kind_of({name: _last(node) for name, node in tree.items()})
    fields = _model(tree, kind)
    if kind.marker in tree:
        # Left out, it would make this another system's action of the same name.
        fields.setdefault(kind.marker, "")
    if "import" in form:
        fields = _imported(decode(imported) or form["import"], fields["action"]) | fields
    return fields


def _imported(text: str, action: str) -> dict[str, Any]:
    text = re.sub("[\ufeff\u200b]", "", text).replace("\xa0", " ").strip()
    # Forums and word processors curl the quotes of a pasted sheet.
    text = text if '"' in text else text.replace("“", '"').replace("”", '"')
    try:
        sheet = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Malformed("That is not a sheet's JSON: {fault}.", fault=str(error)) from None
    if not isinstance(sheet, dict) or sheet.get("action", action) != action:
        raise Malformed("That JSON is not a sheet of this game.")
    return {name: value for name, value in sheet.items() if name not in ("as", "for")}


def _last(node: Tree) -> str:
    return str((node.get(_VALUES) or [""])[-1])


def _bare(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        kinds = [each for each in get_args(annotation) if each is not NoneType]
        return _bare(kinds[0]) if len(kinds) == 1 else annotation
    return annotation


def _model(tree: Tree, kind: type[BaseModel]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, node in tree.items():
        if name == _VALUES:
            continue
        field = kind.model_fields.get(name)
        bare = _bare(field.annotation) if field else None
        if get_origin(bare) is list or (field is None and set(node) != {_VALUES}):
            fields[name] = _list(node, _bare(get_args(bare)[0]) if field else None)
        elif _last(node).strip() or (field and bare is str and field.default is None):
            fields[name] = _last(node)
    return fields


def _row(key: str, row: Tree, kind: type[BaseModel]) -> dict[str, Any]:
    first, fields = next(iter(kind.model_fields)), _model(row, kind)
    if first in fields:
        return fields
    if fields and key.startswith("@"):
        return {first: key[1:], **fields}
    others = (node for name, node in row.items() if name not in (first, _VALUES))
    if any(isinstance(node.get(_VALUES), _Changed) for node in others):
        raise Malformed(
            "A row is filled in, but is not ticked or has no name. "
            "Finish it, or put it back as it was."
        )
    return {}


def _list(node: Tree, item: Any) -> list[Any]:
    places = sorted((key for key in node if key.isdecimal()), key=lambda key: (len(key), key))
    rows = [node[place] for place in places]
    if isinstance(item, type) and issubclass(item, BaseModel):
        keys = places + [key for key in node if key != _VALUES and not key.isdecimal()]
        return [fields for key in keys if (fields := _row(key, node[key], item))]
    if get_origin(item) is list:
        return [_list(row, None) for row in rows]
    # Numbered text keeps its blanks, since its places mean something.
    numbered = [_last(row) for row in rows if item is str or _last(row)]
    return [value for value in node.get(_VALUES, []) if value.strip()] + numbered
