"""The options that several commands share."""

from enum import Enum
from typing import Annotated

import typer


class FormatName(Enum):
    text = "text"
    jsonl = "jsonl"
    json = "json"
    csv = "csv"
    tsv = "tsv"
    parquet = "parquet"
    conll = "conll"
    conllu = "conllu"


class InputFormatName(Enum):
    text = "text"
    jsonl = "jsonl"
    json = "json"
    csv = "csv"
    tsv = "tsv"
    parquet = "parquet"
    conll = "conll"
    conllu = "conllu"
    ace = "ace"
    gap = "gap"


class UnitName(Enum):
    text = "text"
    sentences = "sentences"


class MatchName(Enum):
    exact = "exact"
    head = "head"


class SyntaxName(Enum):
    predicted = "predicted"
    given = "given"


def value_of(choice: Enum | None) -> str | None:
    return None if choice is None else str(choice.value)


From = Annotated[
    InputFormatName | None, typer.Option("--from", help="The input's format, where its name does not tell.")
]
Unit = Annotated[
    UnitName | None, typer.Option("--unit", help="The field to read in JSON records that have both.")
]
TextField = Annotated[
    str | None,
    typer.Option(
        "--text-field", metavar="NAME", help='The key or column that holds the text, if not "text".'
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The input's encoding, if not UTF-8 or Windows-1252."),
]
Delimiter = Annotated[
    str | None,
    typer.Option(
        "--delimiter", metavar="CHAR", help="What parts a table's cells, if its header does not tell."
    ),
]
Model = Annotated[str, typer.Option("--model", metavar="MODEL", help="A shipped model's name, or a path.")]
Method = Annotated[
    str, typer.Option("--method", metavar="METHOD", help="joint, pipeline, copa, copa-paper or mentions.")
]
Solver = Annotated[str, typer.Option("--solver", metavar="SOLVER", help="The ILP solver: auto or cbc.")]
Gazetteer = Annotated[
    str | None, typer.Option("--gazetteer", metavar="FILE", help="More titles, from `gazetteer build`.")
]


def _probability(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter("give a number from 0 to 1")
    return value


LinkThreshold = Annotated[
    float | None,
    typer.Option(
        "--link-threshold", metavar="P", callback=_probability, help="Cut links of lower confidence."
    ),
]
MinConfidence = Annotated[
    float | None,
    typer.Option(
        "--min-confidence", metavar="P", callback=_probability, help="Make no less sure replacement."
    ),
]
Workers = Annotated[int, typer.Option("--workers", min=1, metavar="N", help="The number of threads.")]
Syntax = Annotated[
    SyntaxName, typer.Option("--syntax", help="Parse the input, or take a CoNLL-U file's own tags and trees.")
]
Match = Annotated[
    MatchName, typer.Option("--match", help="Match mentions by their whole span or their head.")
]
Singletons = Annotated[
    bool, typer.Option("--singletons/--no-singletons", help="Whether clusters of one mention count.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
