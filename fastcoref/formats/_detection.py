"""Which format a file has, by how it begins. Its name decides only what the content leaves open."""

import re

from fastcoref.formats._files import InputFile

# These are compiled on use, since prose is known without most of them.
_CONLLU_ROW = r"(?:1|1-[0-9]+|0\.1)(?:\t[^\t]++){9}\s*"
_BRAT_LINE = r"T[0-9]+\t\S+ [0-9]+ [0-9]+[;\t]"
_BRACKET_CELL = r"(?m)[\t ]\([0-9]+\)?\s*$"
_CONLL_ROW = r"\S+(?:(?:\t[^\t]+)*\t|(?: +\S+){3,} +)(?:[-_]|[0-9|]*[()][0-9|()]*)\s*"
_INDENTED_OBJECT = r'\{[ \t]*[\r\n]\s*"'
_ARRAY_OF_OBJECTS = r'\[\s*\{\s*"'
_ARRAY_ON_A_LINE_OF_SEVERAL = r"\[[^\r\n]*\][ \t]*[\r\n]\s*[{\[]"
_TEXT_KEYS = ("text", "sentences", "tokens", "cased_words")
_GAP_COLUMNS = "text pronoun pronoun-offset a a-offset a-coref b b-offset b-coref"
_PARQUET_MAGIC = b"PAR1\x15"


def format_of_content(file: InputFile, named: str | None, text_field: str | None) -> str:
    if named == "parquet" or file.binary.head(len(_PARQUET_MAGIC)).startswith(_PARQUET_MAGIC):
        return "parquet"
    start = file.start().lstrip()
    if start.startswith(("{", "[")) or named in ("json", "jsonl"):
        found = _json_format(start, named)
        # A text or a table may begin like JSON, so under their names it takes a record's own key too.
        keys = _TEXT_KEYS if text_field is None else (text_field,)
        if found and (named in (None, "json", "jsonl") or any(f'"{key}":' in start for key in keys)):
            return found if start.startswith(("{", "[")) else _column_format(start, named) or found
    if start.startswith("<") and re.match(r"(?:<[?!][^<>]*>\s*)*<source_file\b", start):
        return "ace"
    if _has_gap_header(start):
        return "gap"
    return _column_format(start, named) or named or "text"


def _has_gap_header(start: str) -> bool:
    """In any order and with any delimiter, and perhaps below a title."""
    headers = (line for line in start[:2000].lower().splitlines() if "pronoun-offset" in line)
    cells = {cell.strip(' "') for cell in re.split(r"[\t,;|]", next(headers, ""))}
    return cells.issuperset(_GAP_COLUMNS.split())


def _json_format(start: str, named: str | None) -> str | None:
    if re.match(_INDENTED_OBJECT, start):
        return "json"
    if re.match(_ARRAY_OF_OBJECTS, start) and not re.match(_ARRAY_ON_A_LINE_OF_SEVERAL, start):
        return "json"
    if named == "json" and start[:1] in ("[", ""):
        return "json"
    return "jsonl" if named in ("json", "jsonl") or re.match(r'\{\s*"', start) else None


def _column_format(start: str, named: str | None) -> str | None:
    lines = start.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    first = next((n for n, line in enumerate(lines) if line.strip() and not line.startswith("#")), len(lines))
    for comment in (line[1:].lstrip() for line in lines[:first]):
        if comment.startswith("FORMAT=WebAnno TSV"):
            return "webanno"
        if comment.startswith("global.columns"):
            return "conllu"
        if comment.startswith("begin document") and _has_rows(lines, first, named):
            return "conll"
    row = lines[first] if first < len(lines) else ""
    if "\t" in row and re.match(_BRAT_LINE, row):
        return "brat"
    if named in ("csv", "tsv") and not row[:1].isdecimal():  # a table begins with its header
        return None
    if row.count("\t") >= 9 and re.fullmatch(_CONLLU_ROW, row):
        return "conll" if re.search(_BRACKET_CELL, start) and "# text" not in start else "conllu"
    if named is None and first and row.lstrip().startswith('{"'):
        return "jsonl"
    rows = [line for line in lines[first : first + 50][:-1] if line.strip() and not line.startswith("#")]
    if len(rows) > 2 and "(" in start and all(re.fullmatch(_CONLL_ROW, row) for row in rows):
        return "conll" if named != "conllu" and re.search(_BRACKET_CELL, start) else None
    return None


def _has_rows(lines: list[str], first: int, named: str | None) -> bool:
    """A text may have a heading such as "# begin document review"."""
    if named not in (None, "text") or any(re.match(r"#\s*end document", line) for line in lines):
        return True
    return any(re.search(r"\t| (?:[-_*]|\(?[0-9]+\)|\([0-9]+) *$", line) for line in lines[first : first + 5])
