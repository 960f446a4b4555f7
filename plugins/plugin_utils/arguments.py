"""Turn a task's arguments into values that JSON can carry."""

from __future__ import annotations

import datetime
import math
from collections.abc import Mapping


def plain_mapping(mapping: Mapping[object, object]) -> dict[object, object]:
    """Return a copy without vault objects, dates and the other things that YAML and Jinja can produce."""
    return {_plain(key): _plain(value) for key, value in mapping.items()}


def _plain(value: object) -> object:
    if value is None or isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return plain_mapping(value)
    if isinstance(value, (list, tuple, set, frozenset)):
        return [_plain(item) for item in value]
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # This decrypts a vaulted value. Anything else, such as .inf, is left for the module to refuse by name.
    return str(value)
