"""Heads of mentions from constituency trees, by the rules of Collins (1999)."""

from collections.abc import Sequence

from fastcoref._document import Document, Span
from fastcoref.evaluation._constituents import Constituent, read_names, read_trees
from fastcoref.formats._conll import Layout

FIRST, LAST = 1, -1

# For each phrase: the end that the search starts from, and the labels that it seeks, one after another.
RULES = {
    "ADJP": (FIRST, "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": (LAST, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": (LAST, "CC RB IN"),
    "FRAG": (LAST, ""),
    "LST": (LAST, "LS :"),
    "NAC": (FIRST, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "PP": (LAST, "IN TO VBG VBN RP FW"),
    "PRT": (LAST, "RP"),
    "QP": (FIRST, "$ IN NNS NN JJ RB DT CD QP JJR JJS"),
    "RRC": (LAST, "VP NP ADVP ADJP PP"),
    "S": (FIRST, "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": (FIRST, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": (FIRST, "SQ S SINV SBARQ FRAG"),
    "SINV": (FIRST, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
    "SQ": (FIRST, "VBZ VBD VBP VB MD VP SQ"),
    "UCP": (LAST, ""),
    "VP": (FIRST, "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
    "WHADJP": (FIRST, "CC WRB JJ ADJP"),
    "WHADVP": (LAST, "CC WRB"),
    "WHNP": (FIRST, "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": (LAST, "IN TO FW"),
}
# In a noun phrase each search takes any of its labels. Collins also takes the possessive "'s", which
# would hide the noun that is being referred to.
NOUN_PHRASE_RULES = (
    (LAST, {"NN", "NNP", "NNPS", "NNS", "NX", "JJR"}),
    (FIRST, {"NP", "NML"}),
    (LAST, {"$", "ADJP", "PRN"}),
    (LAST, {"CD"}),
    (LAST, {"JJ", "JJS", "RB", "QP"}),
)
NOUN_PHRASES = {"NP", "NML", "NX"}
PROPER_NOUNS = {"NNP", "NNPS"}
NEVER_HEADS = {".", ",", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "POS"}


def constituent_heads(document: Document) -> dict[Span, Span]:
    """Each mention's head: a whole name, the conjunction of a coordination, or else one word.

    No two heads overlap. A mention is left out if a shorter one has its head, or if it has no tree.
    """
    source = document.source
    if source is None or source.format != "conll" or source.layout.sentences != document.sentences:
        return {}
    trees = {token: tree for tree in read_trees(source) for token in range(tree.start, tree.end)}
    names = read_names(source.layout)
    spans = {span for cluster in document.clusters or () for span in cluster if span[0] in trees}
    heads, claimed = {}, set[int]()
    for span in sorted(spans, key=lambda span: (span[1] - span[0], span)):
        word, phrase = _head_word(Constituent("NP", *span, _cover(trees[span[0]], span)))
        for head in (_name_around(word, phrase, span, names, source.layout), (word, word + 1)):
            if claimed.isdisjoint(range(*head)):
                claimed.update(range(*head))
                heads[span] = head
                break
    return heads


def _cover(tree: Constituent, span: Span) -> list[Constituent]:
    """The largest constituents inside the span, in order: just one, if the span is itself a constituent."""
    cover, waiting = [], [tree]
    while waiting:
        node = waiting.pop()
        if span[0] <= node.start and node.end <= span[1]:
            cover.append(node)
        elif node.start < span[1] and span[0] < node.end:
            waiting.extend(reversed(node.children))
    return cover


def _head_word(phrase: Constituent) -> tuple[int, Constituent]:
    """The head's token, and the lowest phrase that holds it."""
    while (child := _head_child(phrase)).children:
        phrase = child
    return child.start, phrase


def _head_child(phrase: Constituent) -> Constituent:
    children = [child for child in phrase.children if child.label not in NEVER_HEADS] or phrase.children
    if phrase.label in NOUN_PHRASES:
        if conjunction := _conjunction(children):
            return conjunction
        direction, searches = LAST, list(NOUN_PHRASE_RULES)
    else:
        direction, labels = RULES.get(phrase.label, (FIRST, ""))
        searches = [(direction, {label}) for label in labels.split()]
    found = (child for step, sought in searches for child in children[::step] if child.label in sought)
    return next(found, children[::direction][0])


def _conjunction(children: Sequence[Constituent]) -> Constituent | None:
    """The last "and" or "or", unless it only joins modifiers, as in "oil and gas prices"."""
    for index in range(len(children) - 2, 0, -1):
        if children[index].label in ("CC", "CONJP"):
            rest = [child.label for child in children[index + 1 :]]
            joins_phrases = not NOUN_PHRASES.isdisjoint(rest) and not rest[-1].startswith("NN")
            joins_words = len(rest) == 1 or PROPER_NOUNS.issuperset(rest)
            return children[index] if joins_phrases or joins_words else None
    return None


def _name_around(
    word: int, phrase: Constituent, mention: Span, names: dict[int, Span], layout: Layout
) -> Span:
    tags = layout.tags
    start, end = word, word + 1
    if word in names:
        start, end = max(names[word][0], mention[0]), min(names[word][1], mention[1])
        # OntoNotes counts "the" and "'s" as part of a name.
        start += start < word and tags[start] == "DT"
        end -= end > word + 1 and tags[end - 1] == "POS"
    elif tags[word] in PROPER_NOUNS:
        while start > phrase.start and tags[start - 1] in PROPER_NOUNS:
            start -= 1
        while end < phrase.end and tags[end] in PROPER_NOUNS:
            end += 1
    return start, end
