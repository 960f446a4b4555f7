"""Turn a task's arguments into values that JSON can carry."""

from __future__ import annotations

import datetime
import math
from collections.abc import Mapping


def plain_mapping(mapping: Mapping[object, object], omit: object = None) -> dict[object, object]:
    """Return a copy without vault objects, dates and the other things that YAML and Jinja can produce.

    omit is the text that stands for an omitted value before ansible-core 2.19, where Ansible has not removed it yet.
    """
    return {_plain(key): _plain(value, omit) for key, value in mapping.items() if omit is None or value != omit}


def _plain(value: object, omit: object = None) -> object:
    if value is None or isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return plain_mapping(value, omit)
    if isinstance(value, (list, tuple, set, frozenset)):
        return [_plain(item, omit) for item in value]
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    # This decrypts a vaulted value. Anything else, such as .inf, is left for the module to refuse by name.
    return str(value)
