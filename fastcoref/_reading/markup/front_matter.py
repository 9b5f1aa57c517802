"""The YAML or TOML that may open a Markdown file. The parser's own option would take prose for it."""

import re

_BLOCK = re.compile(r"(?ms)\ufeff?(---|\+\+\+)[ \t]*\r?\n(?![ \t]*\r?\n)(.*?)^(?:\1|\.\.\.)[ \t]*\r?$")
_KEY = re.compile(r"""(?:[\w$@][\w$@./:-]{0,80}(?: [\w-]{1,40}){0,2}|"[^"]*"|'[^']*') ?:(?:\s|\Z)""")
_GOES_ON = (" ", "\t", "- ", "]", "}")
_TITLE = re.compile(r"(?mi)^title ?[:=](.*(?:\n[ \t].*)*)")
_QUOTED = re.compile(r"""(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')""")


def front_matter(text: str) -> tuple[int, str]:
    """Where the body starts, and the title, if any."""
    block = _BLOCK.match(text)
    if block is None or (block[1] == "---" and not _is_mapping(block[2])):
        return int(text.startswith("\ufeff")), ""
    found = _TITLE.search(block[2])
    title = " ".join(found[1].split()) if found else ""
    if quoted := _QUOTED.match(title):
        return block.end(), (quoted[1] or "").replace('\\"', '"') or (quoted[2] or "").replace("''", "'")
    is_folded = title.startswith((">", "|"))
    return block.end(), title.partition(" ")[2] if is_folded else title.partition(" #")[0]


def _is_mapping(yaml: str) -> bool:
    lines = [line for line in yaml.split("\n") if line.strip() not in ("", "-") and not line.startswith("#")]
    return (
        bool(lines)
        and _KEY.match(lines[0].lstrip()) is not None
        and all(line.startswith(_GOES_ON) or _KEY.match(line) for line in lines)
    )
