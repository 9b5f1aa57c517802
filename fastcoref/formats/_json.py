"""One JSON value, read within the limits and written so that it is safe to show."""

import base64
import datetime
import json
import re
from decimal import Decimal
from functools import cache
from typing import Any

from fastcoref.formats import _limits

# JSON allows these bare, but terminals obey them, some readers break lines at them, or UTF-8 lacks them.
_ESCAPED = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def _number(spelled: str) -> float | Decimal:
    """A float, unless that would be written back as another number."""
    number = float(spelled)
    if (shortest := repr(number)) == spelled:
        return number
    exact = Decimal(spelled)
    return number if Decimal(shortest) == exact else exact


def _plain(value: Any) -> object:
    """What stands for the other values that Parquet and NumPy have."""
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


@cache
def _encoder(keep_nan: bool) -> Any:
    import simplejson  # `json` can neither write a Decimal as a number nor NaN as null

    return simplejson.JSONEncoder(
        ensure_ascii=False,
        use_decimal=True,
        allow_nan=keep_nan,
        ignore_nan=not keep_nan,
        namedtuple_as_object=False,
        encoding=None,  # bytes are not text
        default=_plain,
    )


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


def dumps(value: object, *, keep_nan: bool = False) -> str:
    """One line. Raises `TypeError`, `ValueError` or `RecursionError` for what JSON cannot hold.

    JSON has no NaN or infinity, so they become null, unless `keep_nan` asks for Python's spelling.
    """
    line: str = _encoder(keep_nan).encode(value)
    if line.isascii() and "\x7f" not in line:
        return line
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def excerpt(value: object, length: int = 40) -> str:
    return json.dumps(value, default=repr)[:length]
