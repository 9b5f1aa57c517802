"""What each element of HTML is to a reader."""

import re
from typing import TypeVar

from turbohtml import Element

from fastcoref._reading.markup.runs import Gap, Kind

_Value = TypeVar("_Value")


def _each(tags: str, value: _Value) -> dict[str, _Value]:
    return dict.fromkeys(tags.split(), value)


NOTE_TAG = "note-mark"  # ours, for the marks of Markdown's footnotes and alerts
UNSEEN = {"head", "script", "style", "template", "title", "noscript", "iframe", "noembed", "noframes"}
UNSEEN |= {"datalist", "rp", "desc", "metadata", "annotation", "annotation-xml"}
KINDS = _each("code kbd samp tt var", Kind.CODE) | _each(f"{NOTE_TAG} math svg select rt", Kind.ASIDE)
KINDS |= _each("pre listing plaintext textarea xmp", Kind.PREFORMATTED)
LEVELS = {f"h{level}": level for level in range(1, 7)}
GAPS = _each(
    "address article aside blockquote button caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p "
    "plaintext pre search section summary table textarea ul xmp",
    Gap.PARAGRAPH,
)
GAPS |= {"br": Gap.LINE, "td": Gap.CELL, "th": Gap.CELL, "tr": Gap.ROW}
GAPS |= _each("math svg text select option rt", Gap.SPACE)

_FURNITURE_ROLES = frozenset(["navigation", "banner", "contentinfo", "search", "menu", "menubar"])
_SECTIONS = "article, aside, main, section, blockquote, figure, [role=main], [role=article]"
_LINK_MARK = re.compile(r"[¶#§🔗⚓\u200b\ufe0f\ue000-\uf8ff]+|\[ ?edit(?: source| \| edit source)? ?\]", re.I)
_BRACKETED = re.compile(r"\[[^\[\]]{1,40}\]|\(\w{1,3}\)")
_NOTE_NUMBERS = re.compile(r"[0-9*†‡§][0-9*†‡§,–\- ]{0,40}")
_POWER = re.compile(r"[-−+]?[0-9]{1,3}")
# A number, a bracket, a variable or a unit of length or time.
_BASE = re.compile(r"(?:(?<![0-9])[0-9]{1,3}|\)|(?<![^\W\d])(?:[^\W\d]|[kcdmnµμ]m|ft|in|mi|yd|mc|ms))\Z")
_LONGEST_BASE, _LONGEST_MARK = 4, 8


def is_link_mark(element: Element, text: str) -> bool:
    """The "¶" or "[edit]" that a site puts beside a heading."""
    if found := _LINK_MARK.fullmatch(text):
        return element.tag == "a" or found[0].startswith("[")
    return element.has_class("mw-editsection")


def _is_all_of_link(element: Element) -> bool:
    parent = element.parent
    return isinstance(parent, Element) and parent.tag == "a" and element.previous_sibling is None


def kind_of_superscript(element: Element, text: str, before: str) -> Kind | None:
    """None for a power, as of "km". Letters, as after "1", are prose."""
    if _BRACKETED.fullmatch(text):
        return Kind.ASIDE
    if len(text) <= _LONGEST_MARK and (element.find("a") is not None or _is_all_of_link(element)):
        return Kind.BARE_NOTE_MARK
    if _POWER.fullmatch(text) and _BASE.search(before, max(0, len(before) - _LONGEST_BASE)):
        return None
    return Kind.BARE_NOTE_MARK if _NOTE_NUMBERS.fullmatch(text) else Kind.PROSE


def is_furniture(element: Element) -> bool:
    """Only by the markup's own word. One that is left open, or holds the page's matter, is not trusted."""
    tag, roles = element.tag, (element.attr("role") or "").lower().split()
    if not (
        tag in ("nav", "menu", "search")
        or not _FURNITURE_ROLES.isdisjoint(roles)
        or (tag in ("header", "footer") and element.closest(_SECTIONS) is None)
    ):
        return False
    is_closed = element.source_location is not None and element.source_location.end_tag is not None
    matter = "main, article, h1" + ", h2" * (tag == "header")
    return is_closed and element.select_one(matter) is None
