"""What docs/api.md promises, as a flat list of names."""

import inspect
from dataclasses import fields

import click

import hexsys
from pbp.cli import main
from pbp.settings import Settings
from pbp.systems import SYSTEMS, rules_for
from pbp.table.commands.script import commands_for
from pbp.web import create_app

LINKS = ("/api/", "/r/", "/k/", "/i/", "/feed/", "/unsubscribe/", "/check", "/verifier", "/health")


def surface(host):
    return sorted({*_library(), *_commands(), *_games(), *_http(create_app(host))})


def _library():
    for name in hexsys.__all__:
        thing = getattr(hexsys, name)
        yield f"hexsys {name}"
        if inspect.isfunction(thing) or hasattr(thing, "__dataclass_fields__"):
            parameters = enumerate(inspect.signature(thing).parameters)
            yield from (f"hexsys {name} {place} {parameter}" for place, parameter in parameters)
        if inspect.isclass(thing):
            yield from (f"hexsys {name}.{member}" for member in vars(thing) if member[0] != "_")


def _commands():
    yield from (f"setting {each.name}" for each in fields(Settings))
    context = click.Context(main)
    for name in main.list_commands(context):
        yield f"pbp {name}"
        yield from (f"pbp {name} {each.opts[0]}" for each in main.get_command(context, name).params)


def _games():
    for system in SYSTEMS:
        rules = rules_for(system)
        yield from (f"{system} /{each.name}" for each in commands_for(rules, narrator=True))
        for name, kinds in rules.actions.items():
            named = (field for kind in kinds if not kind.internal for field in kind.model_fields)
            yield from (f"{system} {name} {field}" for field in named)


def _http(app):
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith(LINKS) or rule.endpoint in (
            "thread.now",
            "downloads.status_picture",
        ):
            yield from (f"{method} {rule.rule}" for method in rule.methods - {"HEAD", "OPTIONS"})
