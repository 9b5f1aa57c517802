"""`--on-error return` keeps a place for every record."""

import csv
import io

import pytest

TEXT = "Mrs. Okafor repaired her bicycle."


def test_a_failed_record_stands_in_its_place(run, save):
    records = [{"id": "a", "text": TEXT}, "{", {"id": "c", "text": 3, "shelf": 7}, {"id": "d", "text": TEXT}]
    outcome = run("resolve", save("in.jsonl", *records), "--on-error", "return")
    assert outcome.status == 1 and "2 resolved, 2 failed" in outcome.err
    assert [(own.get("id"), "error" in own, len(own["clusters"])) for own in outcome.records] == [
        *(("a", False, 1), (None, True, 0), ("c", True, 0), ("d", False, 1))
    ]
    assert "line 2" in outcome.records[1]["error"] and outcome.records[2]["shelf"] == 7


@pytest.mark.parametrize("place", [0, 1])
def test_a_table_has_the_column_in_every_row(run, save, place):
    rows = [f"a,{TEXT}"]
    rows.insert(place, "b,too,many")
    outcome = run("resolve", save("in.csv", "id,text", *rows), "--on-error", "return")
    written = list(csv.DictReader(io.StringIO(outcome.out)))
    assert [bool(row["error"]) for row in written] == [place == 0, place == 1]
    assert written[1 - place]["id"] == "a"


def test_a_format_without_records_is_refused(run, save):
    assert run("resolve", save("in.txt", TEXT), "--on-error", "return", "--to", "conll").status == 2
