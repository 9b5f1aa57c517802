"""The closed classes of English words that the resolver knows by rule."""

from ..base.keyindex cimport NOT_FOUND, KeyIndex
from ..base.vector cimport vector

import numpy as np

from fastcoref._core.base.doc import norm_hash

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
    WORD_TITLE: (
        "mr mr. mrs mrs. ms ms. miss mx mx. dr dr. doctor prof prof. professor sir dame lord lady madam "
        "madame mme mme. monsieur master mister rev rev. reverend captain capt. colonel col. general gen. "
        "major lieutenant lt. sergeant sgt. president senator sen. governor gov. judge justice king queen "
        "prince princess duke duchess count countess aunt uncle father mother sister brother"
    ),
    WORD_COMPANY: "inc inc. corp corp. co co. ltd ltd. llc plc gmbh",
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
    keys = []
    for word, members in _CLASSES.items():
        for member in members.split():
            keys.append(norm_hash(member))
            courtesy = _COURTESIES.get(member.rstrip("."), NO_COURTESY)
            entries.push_back(ClosedWord(word, courtesy, member.endswith(("self", "selves"))))
    return KeyIndex(np.array(keys, dtype=np.uint64))


index = index_words()


cdef ClosedWord classify_word(uint64_t norm) noexcept nogil:
    cdef int row = index.find(norm)
    if row == NOT_FOUND:
        return ClosedWord(WORD_OPEN, NO_COURTESY, False)
    return entries[row]
