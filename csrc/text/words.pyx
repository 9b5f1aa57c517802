"""The closed classes of English words that the resolver knows by rule."""

from ..base.keyindex cimport NOT_FOUND, KeyIndex
from ..base.vector cimport vector

import numpy as np

from fastcoref._core.base.doc import norm_hash

# The scorers compare the first words of each pair, so those are part of the model format. Add to the second.
_TITLES = {
    COURTESY: (  # these stay in a name, since they tell relatives apart
        "mr mr. mrs mrs. ms ms. miss mx mx. dr dr. doctor sir dame lord lady madam madame mme mme. monsieur master "
        "mister captain capt. king queen prince princess duke duchess count countess aunt uncle father mother sister "
        "brother",
        "messrs misses mademoiselle mistress auntie cousin saint st earl baron baroness pope emperor empress sultan "
        "sheikh",
    ),
    OFFICE: (  # these go, where a full name follows
        "prof prof. professor rev rev. reverend colonel col. general gen. major lieutenant lt. sergeant sgt. president "
        "senator sen. governor gov. judge justice",
        "minister secretary representative rep congressman congresswoman mayor chancellor premier ambassador chairman "
        "chairwoman chair director executive officer ceo cfo manager coach admiral commander bishop archbishop "
        "cardinal rabbi imam inspector detective commissioner spokesman spokeswoman leader speaker chief editor author "
        "actor actress singer founder democrat republican",
    ),
    COMPANY_ENDING: ("inc inc. corp corp. co co. ltd ltd. llc plc gmbh", "ag sa"),
}
_PARTS = {part: " ".join(words).replace(".", "") for part, words in _TITLES.items()} | {
    EPITHET: (
        "poor dear dearest darling little young old good sweet lovely beloved honest my our your his her their oh o ah "
        "all both even only the a an this that but and yes no well why hi hello hey thanks"
    ),
    ALSO_SURNAME: "bishop duke earl judge king lord major pope prince singer",
    GENERATION: "jr sr ii iii iv",
    OWNER: "king queen prince people children women men citizens workers veterans",  # "People's Party"
    PARTICLE: "al bin ibn da de del della der di du el la le van von y",
    IN_TITLES: "a and at for from in of on the to with without",
    RANK: "prime vice deputy chief lieutenant major attorney",  # before an office
    WEEKDAY: "monday tuesday wednesday thursday friday saturday sunday",
    STYLE: (  # "Her Majesty"
        "majesty majesties highness highnesses royal imperial serene excellency excellencies holiness grace "
        "eminence honour honor lordship lordships ladyship worship reverence"
    ),
}
COURTESIES, OFFICES, COMPANY_ENDINGS, EPITHETS, ALSO_SURNAMES, GENERATIONS, PARTICLES, STYLES = [
    frozenset(_PARTS[part].split())
    for part in (COURTESY, OFFICE, COMPANY_ENDING, EPITHET, ALSO_SURNAME, GENERATION, PARTICLE, STYLE)
]

_CLASSES = {
    WORD_I: "i me my mine myself",
    WORD_WE: "we us our ours ourselves ourself 's",
    WORD_YOU: "you your yours yourself yourselves ya ye u ur y'all thou thee thy thine thyself",
    WORD_HE: "he him his himself",
    WORD_SHE: "she her hers herself",
    WORD_IT: "it its itself",
    WORD_THEY: "they them their theirs themselves themself em 'em",
    WORD_THIS: "this that",
    WORD_THESE: "these those",
    WORD_OTHER_PRONOUN: (
        "one oneself here there then someone somebody something anyone anybody anything "
        "everyone everybody everything nobody nothing none"
    ),
    WORD_RELATIVE: "who whom whose which what whoever whatever where",
    WORD_THE: "the",
    WORD_A: "a an",
    WORD_QUANTIFIER: "some any each every all both either neither many few several most much",
    WORD_NEGATION: "no not n't never",
    WORD_CONTRAST: "other another different new next previous former latter similar such own same",
    WORD_OF: "of",
    WORD_TITLE: f"{_TITLES[COURTESY][0]} {_TITLES[OFFICE][0]}",
    WORD_COMPANY: _TITLES[COMPANY_ENDING][0],
    WORD_DOUBLE_QUOTE: "\" `` ''",
    WORD_QUESTION_MARK: "?",
}
_COURTESIES = {
    "mr": COURTESY_MR, "mister": COURTESY_MR, "mrs": COURTESY_MRS, "miss": COURTESY_MISS, "lady": COURTESY_LADY,
    "master": COURTESY_MASTER,
}

cdef vector[ClosedWord] entries
cdef KeyIndex index


cdef KeyIndex index_words():
    classes = {member: word for word, members in _CLASSES.items() for member in members.split()}
    parts = dict.fromkeys(classes, 0)
    for part, members in _PARTS.items():
        for member in members.split():
            parts[member] = parts[member + "."] = parts.get(member, 0) | part
    for member, own in parts.items():
        word = classes.get(member, WORD_OPEN)
        courtesy = _COURTESIES.get(member.rstrip("."), NO_COURTESY) if word == WORD_TITLE else NO_COURTESY
        entries.push_back(ClosedWord(word, courtesy, own, member.endswith(("self", "selves"))))
    return KeyIndex(np.array(list(map(norm_hash, parts)), dtype=np.uint64))


index = index_words()


cdef ClosedWord classify_word(uint64_t norm) noexcept nogil:
    cdef int row = index.find(norm)
    if row == NOT_FOUND:
        return ClosedWord(WORD_OPEN, NO_COURTESY, 0, False)
    return entries[row]
