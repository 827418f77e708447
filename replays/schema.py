"""The JSON Schema of a replay's lines, made from the event types.

python -m replays.schema > docs/replay.schema.json
"""

import json
from typing import Any, cast

import msgspec

from engine.events import FORMAT, VERSION, GameStarted, get_type_name
from engine.registry import GAMES
from replays.codec import EVENT_TYPES, LineEnvelope

type Schema = dict[str, Any]


def build_schema() -> Schema:
    """Return the JSON Schema of one replay line.

    It allows unknown fields and `type` values, which a later release may add.
    """
    types = [LineEnvelope, cast(Any, GameStarted)[Any], *EVENT_TYPES.values()]
    rules_types = [game.rules_type for game in GAMES.values()]
    references, definitions = msgspec.json.schema_components([*types, *rules_types])
    envelope, header, *events = references[: len(types)]
    definitions = {name: _strip_annotations(definition) for name, definition in definitions.items()}

    first_line = definitions[GameStarted.__name__] = definitions.pop(
        header["$ref"].rpartition("/")[2]
    )
    first_line["properties"] |= {
        "format": {"const": FORMAT},
        "version": {"enum": list(range(1, VERSION + 1))},
    }
    first_line["required"] += ["format", "version"]
    first_line["allOf"] = [
        _build_conditional("game", game, {"properties": {"rules": rules}})
        for game, rules in zip(GAMES, references[len(types) :], strict=True)
    ]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"One line of a Stinker replay, format versions 1 to {VERSION}",
        "allOf": [
            envelope,
            _build_conditional(
                "type", get_type_name(GameStarted), {"$ref": f"#/$defs/{GameStarted.__name__}"}
            ),
            *(
                _build_conditional("type", name, event)
                for name, event in zip(EVENT_TYPES, events, strict=True)
            ),
        ],
        "$defs": dict(sorted(definitions.items())),
    }


def _build_conditional(field: str, value: str, then: Schema) -> Schema:
    """Return a schema that applies `then` to objects whose `field` equals `value`."""
    return {"if": {"properties": {field: {"const": value}}, "required": [field]}, "then": then}


def _strip_annotations(definition: Schema) -> Schema:
    """Return `definition` without "title" and "description", which are not part of the format."""
    return {key: value for key, value in definition.items() if key not in ("title", "description")}


if __name__ == "__main__":
    print(json.dumps(build_schema(), indent=2, sort_keys=True))
