"""Maps a treebank's tags and labels to the closed sets that the kernels use."""

TAG_COUNT = N_TAGS
LABEL_COUNT = N_LABELS

_TAGS = {tag.name.removeprefix("TAG_"): int(tag) for tag in Tag} | {
    "PRP$": TAG_PRP_POSSESSIVE, "WP$": TAG_WP_POSSESSIVE, "$": TAG_CURRENCY, "#": TAG_CURRENCY,
    ".": TAG_STOP, ",": TAG_COMMA, ":": TAG_COLON, "HYPH": TAG_HYPHEN,
    "``": TAG_OPEN_QUOTE, "''": TAG_CLOSE_QUOTE, "-LRB-": TAG_OPEN_BRACKET, "-RRB-": TAG_CLOSE_BRACKET,
}
_LABELS = {label.name.removeprefix("DEP_").lower().replace("_", ":"): int(label) for label in Label} | {
    "obl:tmod": DEP_OBL_UNMARKED, "obl:npmod": DEP_OBL_UNMARKED,
    "nmod:tmod": DEP_NMOD_UNMARKED, "nmod:npmod": DEP_NMOD_UNMARKED,
}


def tag_id(str name):
    """The number of a Penn tag. Rare and unknown tags share one."""
    return int(_TAGS.get(name, TAG_OTHER))


def label_id(str name):
    """The number of a dependency label. An unlisted subtype counts as its main type."""
    return int(_LABELS.get(name) or _LABELS.get(name.partition(":")[0], DEP_DEP))
