"""Records with awkward values, through every pair of formats and back."""

import json
import random
from decimal import Decimal
from itertools import product

import pytest
import simplejson

from fastcoref import FastcorefError, read, write

TABLES, COLUMNS = ("csv", "tsv"), ("conll", "conllu")
FORMATS = ("jsonl", "json", *TABLES, "parquet", *COLUMNS, "text")
STRINGS = [
    *("=1+1", "@jo", "-x", "+44 20", "'-x", "''@", "'", "-5", "'-5", "007", "1e5", "TRUE", "null", "NaN"),
    *("a,b", "a;b", 'say "hi"', '"', "a\tb", "a\nb", "a\r\nb", "\ra", " pad ", "\\", "[x", "#1", "_", "(0)"),
    *("Zoë", "e\u0301", "🐐", "\u2028", "\x00", "\x1a", "a\ufeff", "\x85", "\ud800"),
]
NUMBERS = [0, -7, 2**53 + 1, 2**70, 0.1, -0.0, 1e-9, 1e300, Decimal("9007199254740995.0"), Decimal("3E-500")]
NAMES = ["note", "=sum", "a,b", "Text2", "user_mentions", "topic_clusters", "mentions", "genders", "error"]


def awkward_value(chance, depth=0):
    kind = chance.randrange(7 if depth < 2 else 5)
    if kind == 5:
        return [awkward_value(chance, depth + 1) for _ in range(chance.randrange(3))]
    if kind == 6:
        return {chance.choice("ab"): awkward_value(chance, depth + 1)}
    return chance.choice([STRINGS, STRINGS, STRINGS, NUMBERS, [True, False, None, [3, 7], [[[1, 2]]]]][kind])


def awkward_record(chance):
    words = [chance.choice(STRINGS), "met", chance.choice(STRINGS)]
    names = [chance.choice(["Al", "Bea", "=Cy"]) for _ in words]
    if chance.randrange(2):
        record = {"text": " ".join(words), "clusters": [[[0, 1], [2, 5]]], "speakers": [[0, 4, names[0]]]}
    else:
        record = {"sentences": [words], "clusters": [[[0, 0], [2, 2]]], "speakers": [names[:1] * 3]}
    fields = {name: awkward_value(chance) for name in chance.sample(NAMES, 3)}
    return {"id": chance.choice(["-k1", "007", "'@k", "k,1", "é"])} | record | fields


def without_blanks(value):
    """In a column, a missing value, null and an object without values are one."""
    if isinstance(value, dict):
        return {k: v for k in value if (v := without_blanks(value[k])) is not None} or None
    return list(map(without_blanks, value)) if isinstance(value, list) else value


def is_kept(found, value, formats):
    if not {*TABLES, "parquet"}.isdisjoint(formats):
        if isinstance(found, str) and not isinstance(value, str) and not set(TABLES).isdisjoint(formats):
            found = json.loads(found or "null", parse_float=Decimal)  # a cell spells its value
        found, value = without_blanks(found), without_blanks(value)
    return exact(found) == exact(value)


def exact(value):
    if isinstance(value, dict | list):
        return {k: exact(v) for k, v in (value.items() if isinstance(value, dict) else enumerate(value))}
    return Decimal(str(value)) if type(value) in (int, float, Decimal) else repr(value)


@pytest.mark.parametrize("formats", list(product(FORMATS, repeat=2)), ids="-".join)
def test_each_value_returns_or_the_conversion_is_refused(tmp_path, formats):
    chance, returned = random.Random(repr(formats)), 0
    for number in range(25):
        record = awkward_record(chance)
        if "text" in formats:  # it has no place for more, and refuses clusters
            record = {"text": chance.choice(STRINGS)}
        path, format = tmp_path / "start", "jsonl"
        path.write_text(simplejson.dumps(record))
        try:
            for step, target in enumerate((*formats, "jsonl")):
                write(read(path, format=format), path := tmp_path / f"{number}-{step}", format=target)
                format = target
        except FastcorefError:
            assert not path.exists(), "what we wrote must be readable"
            continue
        returned += 1
        found = json.loads(path.read_bytes(), parse_float=Decimal)
        # `convert` names the fields that the column formats have no place for.
        for name in record if set(COLUMNS).isdisjoint(formats) else record.keys() - NAMES:
            assert is_kept(found.get(name), record[name], formats), (name, record, found)
    assert returned >= 3 or ("text" in formats and not set(COLUMNS).isdisjoint(formats))
