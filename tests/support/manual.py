"""Reads the README and docs/: their code, links and headings."""

import re
from collections import Counter
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def blocks(page, *languages):
    fences = [token for token in tokens(page) if token.type == "fence"]
    return [fence for fence in fences if not languages or fence.info in languages]


def inline(page, *kinds):
    return [child for token in tokens(page) for child in token.children or () if child.type in kinds]


def shell_lines(block):
    lines = block.content.replace("\\\n", " ").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


def links(page):
    return [link.attrs.get("href") or link.attrs["src"] for link in inline(page, "link_open", "image")]


def anchors(page):
    """As GitHub makes them from the headings."""
    parsed, slugs = tokens(page), Counter()
    for index, token in enumerate(parsed):
        if token.type == "heading_open":
            title = "".join(child.content for child in parsed[index + 1].children)
            slugs[re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")] += 1
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}
