"""Penn tags, and the universal ones that stand for them."""

_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "EX PRP PRP$ WP WP$",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SCONJ": "",
    "SYM": "$ # SYM",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "ADD FW GW LS XX",
}
UNIVERSAL_TAGS = {tag: name for name, tags in _PENN_TAGS.items() for tag in (name, *tags.split())}

# Where one Penn tag covers several universal ones, the word's place in the tree decides.
_BY_LABEL = {
    ("ADP", "mark"): "SCONJ",
    ("VERB", "aux"): "AUX",
    ("VERB", "cop"): "AUX",
    **{("DET", label): "PRON" for label in ("nsubj", "obj", "obl", "nmod")},
}


def universal_tag(tag: str, label: str) -> str:
    name = UNIVERSAL_TAGS.get(tag, "X")
    return _BY_LABEL.get((name, label.partition(":")[0]), name)
