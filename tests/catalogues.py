"""The message catalogues. `python -m tests.catalogues it` starts one, or brings it up to date."""

import sys
from functools import cache
from pathlib import Path
from string import Formatter

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from hexsys import IllegalMove
from pbp.table import Part, Refusal
from pbp.table.refusal import field_name
from pbp.web import app as _every_refusal  # noqa: F401

ROOT = Path(__file__).parents[1]
_SOURCES = [
    ("pbp/**.py", "python"),
    ("hexsys/**.py", "python"),
    ("pbp/web/static/*.js", "javascript"),
]
_SOURCES += [("templates/**", "jinja2.ext:babel_extract")]


def _kinds(error):
    return [error.__name__, *(name for kind in error.__subclasses__() for name in _kinds(kind))]


@cache
def wanted():
    """Each key, or pair of keys for a plural, with the files that use it."""
    keywords = dict.fromkeys(["_", "message", *_kinds(Refusal), *_kinds(IllegalMove)])
    found = extract_from_dir(
        ROOT,
        _SOURCES,
        {"templates/**": {"silent": "false"}},
        keywords=keywords | {"plural": (1, 2)},
        directory_filter=lambda path: (
            Path(path).relative_to(ROOT).parts[0] in ("pbp", "hexsys", "templates")
        ),
    )
    files = {}
    for file, _, key, _, _ in found:
        files.setdefault(key, set()).add(file)
    for name in _fields(Part):
        files.setdefault(str(field_name(name)), set()).add("pbp/table/refusal.py")
    return files


def _fields(model):
    """The name of each field that a request can have, at any depth."""
    if model.__module__.startswith("pbp.") and not getattr(model, "internal", False):
        schema = model.model_json_schema()
        for each in (schema, *schema.get("$defs", {}).values()):
            yield from each.get("properties", {})
    for kind in model.__subclasses__():
        yield from _fields(kind)


def places(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def path_of(code):
    return ROOT / "pbp" / "locales" / code / "messages.po"


def read(code):
    with path_of(code).open("rb") as file:
        return read_po(file)


def update(code):
    known = read(code) if path_of(code).exists() else Catalog()
    catalogue = Catalog(
        code, project="pbp", version="", fuzzy=False, header_comment="# See docs/languages.md."
    )
    for key, files in wanted().items():
        old = known.get(key)
        catalogue.add(key, old.string if old else None, [(file, None) for file in sorted(files)])
    with path_of(code).open("wb") as file:
        write_po(file, catalogue, width=100, sort_by_file=True, include_lineno=False)


if __name__ == "__main__":
    update(sys.argv[1])
