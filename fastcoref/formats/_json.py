"""One JSON value, read within the limits and written so that it is safe to show."""

import base64
import datetime
import json
import math
import os
import re
from decimal import Decimal
from typing import Any

from fastcoref.formats import _limits

# JSON allows these bare, but terminals obey them, some readers break lines at them, or UTF-8 lacks them.
_ESCAPED = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# The encoder cannot write a number as it is spelled, so one passes through it as a marked string.
_MARK = os.urandom(12).hex()
_MARKED_NUMBER = re.compile(f'"{_MARK}([^"]*)"')
_FLOAT_DIGITS = 17


def _number(spelled: str) -> float | Decimal:
    """A float, unless that would lose something."""
    number = float(spelled)
    if len(spelled) <= _FLOAT_DIGITS and math.isfinite(number):
        return number
    exact = Decimal(spelled)
    return number if math.isfinite(number) and len(exact.as_tuple().digits) <= _FLOAT_DIGITS else exact


def _plain(value: Any) -> object:
    """What stands for the other values that Parquet and NumPy have."""
    if isinstance(value, Decimal):
        return f"{_MARK}{value}" if value.is_finite() else None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if hasattr(value, "tolist"):
        return value.tolist()
    if type(value).__name__ == "UUID":
        return str(value)
    raise TypeError(f"a value of type {type(value).__name__}")


_DECODER = json.JSONDecoder(parse_float=_number)
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_plain)


def loads(text: str) -> Any:
    """Raises `JSONDecodeError`, or a plain `ValueError` that gives the limit that was passed."""
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise ValueError(_limits.too_deep()) from None
    except (ArithmeticError, ValueError):
        raise ValueError("the record has a number that is too long; make it a string") from None
    if text.count("[") + text.count("{") > _limits.MAX_JSON_DEPTH and _is_too_deep(value):
        raise ValueError(_limits.too_deep())
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value] if type(value) in (list, dict) else []
    for _ in range(_limits.MAX_JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is list or type(child) is dict
        ]
        if not level:
            return False
    return True


def dumps(value: object) -> str:
    """One line. Raises `TypeError`, `ValueError` or `RecursionError` for what JSON cannot hold."""
    line = _ENCODER.encode(value)
    if _MARK in line:
        line = _MARKED_NUMBER.sub(r"\1", line)
    if line.isascii() and "\x7f" not in line:
        return line
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def without_nan(value: Any) -> Any:
    """JSON has no NaN or infinity, and data frames mean "missing" by the first."""
    if isinstance(value, dict):
        return {name: without_nan(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def excerpt(value: object, length: int = 40) -> str:
    return json.dumps(value, default=repr)[:length]
