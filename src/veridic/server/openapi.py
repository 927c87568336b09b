"""The OpenAPI document, made from the routes themselves."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from msgspec.json import schema_components
from starlette.responses import Response

from veridic.server.calls import Operation
from veridic.version import VERSION

PARAMETER = re.compile(r"\{(\w+)(?::(\w+))?\}")
TYPES = {"whole": "integer"}
ERROR = "400 bad input, 401 no token, 403 forbidden, 404 not found, 413 too large, 429 too many. See `error.message`."


def returned(operation: Operation) -> Any:
    hint = get_type_hints(operation.handler, include_extras=True)["return"]
    return get_args(hint)[1] if get_origin(hint) is Annotated else Any if hint is Response else hint


def document(operations: Sequence[Operation]) -> dict[str, Any]:
    types = [each for operation in operations for each in (operation.body or Any, returned(operation))]
    schemas, components = schema_components(types, ref_template="#/components/schemas/{name}")
    health = {
        "summary": "Whether the store can be read.",
        "security": [],
        "responses": {"200": {"description": "It can."}},
    }
    paths: dict[str, dict[str, Any]] = {"/health": {"get": health}}
    for operation, body, result in zip(operations, schemas[::2], schemas[1::2], strict=True):
        described = {
            "operationId": operation.handler.__name__,
            "summary": operation.handler.__doc__,
            "parameters": [
                {"name": name, "in": "path", "required": True, "schema": {"type": TYPES.get(kind, "string")}}
                for name, kind in PARAMETER.findall(operation.path)
            ]
            + [{"name": name, "in": "query", "schema": {"type": "string"}} for name in (*operation.query, "world")],
            "responses": {
                "200": {"description": "Done."}
                | ({"content": {"application/json": {"schema": result}}} if result else {}),
                "default": {"description": ERROR},
            },
        }
        if operation.method == "POST":
            content = {"application/json": {"schema": body}} if operation.body else {"application/octet-stream": {}}
            described["requestBody"] = {"required": True, "content": content}
        paths.setdefault(PARAMETER.sub(r"{\1}", operation.path), {})[operation.method.lower()] = described
    return {
        "openapi": "3.1.0",
        "info": {"title": "Veridic", "version": VERSION},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}],
    }
