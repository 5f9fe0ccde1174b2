"""The OpenAPI document, made from the same models that read the requests."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from flask import current_app
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from pbp import __version__
from pbp.service.play.request_envelope import Envelope
from pbp.systems import SYSTEMS, rules_for
from pbp.web.api.schemas import AnyAction, NewInvite, Problem
from pbp.web.browser_session import host

View = TypeVar("View", bound=Callable[..., Any])
Model = type[BaseModel]
_PARAMETER = re.compile(r"<(int:)?(\w+)>")


@dataclass(frozen=True)
class _Call:
    json: Model | None = None
    query: Model | None = None
    answer: Model | None = None
    status: int = 200
    token: bool = False
    is_repeatable: bool = False


_CALLS: dict[str, _Call] = {}


def described(**parts: Any) -> Callable[[View], View]:
    def note(view: View) -> View:
        _CALLS[f"api.{view.__name__}"] = _Call(**parts)
        return view

    return note


@cache
def _schemas() -> tuple[dict[Model, dict[str, Any]], dict[str, Any]]:
    """Build the JSON schemas of all the API's models, and a reference to each."""
    kinds = (k for name in SYSTEMS for kinds in rules_for(name).actions.values() for k in kinds)
    actions: list[Model] = list(dict.fromkeys(kind for kind in kinds if not kind.internal))
    named = [m for call in _CALLS.values() for m in (call.json, call.answer) if m]
    models: list[Model] = [*actions, *named, Problem, Envelope]
    found, top = models_json_schema(
        [(model, "validation") for model in models],
        ref_template="#/components/schemas/{model}",
    )
    refs, schemas = {model: found[model, "validation"] for model in models}, top["$defs"]
    for action in actions:
        schema = schemas[refs[action]["$ref"].rpartition("/")[2]]
        schema["properties"] |= schemas["Envelope"]["properties"]
        schema["required"] = sorted({"action", *schema.get("required", [])})
    for name, schema in schemas.items():
        # Generators name their classes by titles, which repeat between games and between fields.
        schema["title"] = name.removeprefix("pbp__systems__")
        for field in schema.get("properties", {}).values():
            field.pop("title", None)
    schemas["AnyAction"] = {"anyOf": [refs[action] for action in actions]}
    refs[AnyAction] = {"$ref": "#/components/schemas/AnyAction"}
    return refs, schemas


def document() -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = {}
    for rule in current_app.url_map.iter_rules():
        if call := _CALLS.get(rule.endpoint):
            [method] = (rule.methods or set()) - {"HEAD", "OPTIONS"}
            operation = _operation(call, rule.rule) | {
                "operationId": rule.endpoint.removeprefix("api."),
                "description": current_app.view_functions[rule.endpoint].__doc__,
            }
            paths.setdefault(_PARAMETER.sub(r"{\2}", rule.rule), {})[method.lower()] = operation
    bearer = {"token": {"type": "http", "scheme": "bearer"}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "pbp", "version": __version__},
        "servers": [{"url": host().settings.base}],
        "paths": paths,
        "components": {"schemas": _schemas()[1], "securitySchemes": bearer},
    }


def _operation(call: _Call, path: str) -> dict[str, Any]:
    refs = _schemas()[0]
    parameters = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": {"type": "integer" if whole else "string"},
        }
        for whole, name in _PARAMETER.findall(path)
    ]
    query = call.query.model_json_schema() if call.query else {"properties": {}}
    parameters += [
        {"name": name, "in": "query", "required": name in query["required"], "schema": schema}
        for name, schema in query["properties"].items()
    ]
    if call.is_repeatable:
        parameters.append({"name": "Idempotency-Key", "in": "header", "schema": {"type": "string"}})
    answer = (
        {"application/json": {"schema": refs[call.answer]}} if call.answer else {"text/plain": {}}
    )
    problem = {"application/problem+json": {"schema": refs[Problem]}}
    operation: dict[str, Any] = {
        "parameters": parameters,
        "security": [{"token": []}] if call.token else [{}, {"token": []}],
        "responses": {
            str(call.status): {"description": "Done.", "content": answer},
            "default": {"description": "Refused, with the reason in detail.", "content": problem},
        },
    }
    if call.json:
        operation["requestBody"] = {
            "required": call.json is not NewInvite,
            "content": {"application/json": {"schema": refs[call.json]}},
        }
    return operation
