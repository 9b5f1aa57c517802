"""What each element of HTML is to a reader."""
from .runs cimport ASIDE, BARE_NOTE_MARK, CELL, CODE, LINE, PARAGRAPH, PREFORMATTED, PROSE, ROW, SPACE

import re

from turbohtml import Element


cdef dict each(str tags, int value):
    return dict.fromkeys(tags.split(), value)


NOTE_TAG = "note-mark"  # ours, for the marks of Markdown's footnotes and alerts
UNSEEN = {"head", "script", "style", "template", "title", "noscript", "iframe", "noembed", "noframes"}
UNSEEN |= {"datalist", "rp", "desc", "metadata", "annotation", "annotation-xml"}
KINDS = each("code kbd samp tt var", CODE) | each(f"{NOTE_TAG} math svg select rt", ASIDE)
KINDS |= each("pre listing plaintext textarea xmp", PREFORMATTED)
LEVELS = {f"h{level}": level for level in range(1, 7)}
GAPS = each(
    "address article aside blockquote button caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p "
    "plaintext pre search section summary table textarea ul xmp",
    PARAGRAPH,
)
GAPS |= each("br", LINE) | each("td th", CELL) | each("tr", ROW)
GAPS |= each("math svg text select option rt", SPACE)

FURNITURE_ROLES = frozenset(["navigation", "banner", "contentinfo", "search", "menu", "menubar"])
SECTIONS = "article, aside, main, section, blockquote, figure, [role=main], [role=article]"
LINK_MARK = re.compile(r"[¶#§🔗⚓\u200b\ufe0f\ue000-\uf8ff]+|\[ ?edit(?: source| \| edit source)? ?\]", re.I)
BRACKETED = re.compile(r"\[[^\[\]]{1,40}\]|\(\w{1,3}\)")
NOTE_NUMBERS = re.compile(r"[0-9*†‡§][0-9*†‡§,–\- ]{0,40}")
POWER = re.compile(r"[-−+]?[0-9]{1,3}")
# A number, a bracket, a variable or a unit of length or time.
BASE = re.compile(r"(?:(?<![0-9])[0-9]{1,3}|\)|(?<![^\W\d])(?:[^\W\d]|[kcdmnµμ]m|ft|in|mi|yd|mc|ms))\Z")
LONGEST_BASE, LONGEST_MARK = 4, 8


def is_link_mark(element, text):
    """The "¶" or "[edit]" that a site puts beside a heading."""
    if found := LINK_MARK.fullmatch(text):
        return element.tag == "a" or found[0].startswith("[")
    return element.has_class("mw-editsection")


def is_all_of_link(element):
    parent = element.parent
    return isinstance(parent, Element) and parent.tag == "a" and element.previous_sibling is None


def kind_of_superscript(element, text, before):
    """None for a power, as of "km". Letters, as after "1", are prose."""
    if BRACKETED.fullmatch(text):
        return <int>ASIDE
    if len(text) <= LONGEST_MARK and (element.find("a") is not None or is_all_of_link(element)):
        return <int>BARE_NOTE_MARK
    if POWER.fullmatch(text) and BASE.search(before, max(0, len(before) - LONGEST_BASE)):
        return None
    return <int>(BARE_NOTE_MARK if NOTE_NUMBERS.fullmatch(text) else PROSE)


def is_furniture(element):
    """Only by the markup's own word. One that is left open, or holds the page's matter, is not trusted."""
    tag, roles = element.tag, (element.attr("role") or "").lower().split()
    if not (
        tag in ("nav", "menu", "search")
        or not FURNITURE_ROLES.isdisjoint(roles)
        or (tag in ("header", "footer") and element.closest(SECTIONS) is None)
    ):
        return False
    is_closed = element.source_location is not None and element.source_location.end_tag is not None
    matter = "main, article, h1" + ", h2" * (tag == "header")
    return is_closed and element.select_one(matter) is None
