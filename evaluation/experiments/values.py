"""Numbers that may be undefined, on their way into JSON and back."""

import json
from collections.abc import Mapping
from typing import Any

from evaluation.stats import Interval, Undefined

Data = dict[str, Any]


def with_reasons(**values: Any) -> Data:
    """Null for each undefined value, and their `reason` beside them."""
    reasons = dict.fromkeys(v.reason for v in values.values() if isinstance(v, Undefined))
    data = {name: None if isinstance(v, Undefined) else v for name, v in values.items()}
    return data | {"reason": " ".join(reasons)} if reasons else data


def value_of(data: Mapping[str, Any], key: str) -> Any:
    if data[key] is None:
        return Undefined(data["reason"])
    return Interval(*data[key]) if key == "ci" else data[key]


def as_json(result: Data) -> str:
    # ASCII escapes survive any terminal's or pipe's encoding.
    return json.dumps(result, indent=2, allow_nan=False) + "\n"
