"""The BILOU tagger of mention heads (Peng, Chang and Roth, section 3.1.1)."""
cimport cython
from libc.stdint cimport int32_t

from ..base.doc cimport CAPITALISED, NONE, Token
from ..base.symbols cimport (
    DEP_AMOD, DEP_AUX, DEP_DET, DEP_NUMMOD, TAG_ADD, TAG_CC, TAG_CD, TAG_DT, TAG_FW, TAG_IN, TAG_JJ, TAG_PRP,
    TAG_PRP_POSSESSIVE, is_noun, is_verb,
)
from ..linear.features cimport (
    CONJUNCTIONS, GAZETTEER, NEIGHBOURS, PART_OF_SPEECH, REPETITION, TREE, WORDNET, Features, add, bucket,
)
from ..marks.chunker cimport Chunker
from ..text.analysis cimport Analysis, Node
from ..text.words cimport WORD_IT, WORD_OPEN, WORD_OTHER_PRONOUN, WORD_THESE, WORD_THIS


cdef enum:
    PRONOUN_REACH = 25  # tokens


@cython.final
cdef class HeadTagger(Chunker):
    def __init__(self, arrays, str name, groups, int32_t offset=0):
        super().__init__(arrays, name, 1, groups, offset)

    cdef bint considers(self, Analysis analysis, int32_t index) noexcept nogil:
        cdef int tag = analysis.tokens[index].tag, word = analysis.nodes[index].word
        if analysis.nodes[index].name_end - analysis.nodes[index].name_start > 1:
            return True
        if is_verb(tag):  # only an event that "this" or "it" soon takes up
            return analysis.tokens[index].label != DEP_AUX and next_pronoun(analysis, index) != WORD_OPEN
        if tag == TAG_CC:
            return is_noun(analysis.tokens[analysis.tokens[index].head].tag) or is_noun(analysis.tokens[index - 1].tag)
        if is_noun(tag) or tag == TAG_PRP or tag == TAG_PRP_POSSESSIVE:
            return True
        if tag in (TAG_CD, TAG_DT, TAG_JJ, TAG_FW, TAG_ADD):
            return analysis.tokens[index].label not in (DEP_DET, DEP_AMOD, DEP_NUMMOD) or word == WORD_THIS
        return word == WORD_OTHER_PRONOUN

    cdef void token_features(self, Analysis analysis, int32_t index, Features* features) noexcept nogil:
        cdef const Token* token = &analysis.tokens[index]
        cdef const Node* node = &analysis.nodes[index]
        # Every word of a name is judged by the role of the whole name.
        cdef const Node* phrase = &analysis.nodes[node.name_root]
        cdef int label = analysis.tokens[node.name_root].label
        cdef int32_t governor = analysis.governor(node.name_root)
        cdef int place = (node.name_start == index) + 2 * (node.name_end == index + 1)
        cdef int determiner = 0 if phrase.determiner == NONE else 1 + analysis.nodes[phrase.determiner].word
        cdef int before = min(node.n_before, 2), after = min(node.n_after, 2)
        add(features, "word", token.norm)
        add(features, "shape, place in name", token.shape, place)
        if features.groups & GAZETTEER:
            add(features, "cluster", node.lexeme.cluster & 0x3FF, token.flags & CAPITALISED)
        add(features, "place in title", node.title_start < index < node.title_end, index + 1 < node.title_end,
            node.name_class)
        if features.groups & PART_OF_SPEECH:
            add(features, "tag, next tag", token.tag, token[1].tag)
            add(features, "tag, previous tag", token.tag, analysis.tokens[index - 1].tag)
        if features.groups & WORDNET:
            add(features, "supersense, tag", node.lexeme.noun_supersense, token.tag)
        if features.groups & NEIGHBOURS:
            add(features, "previous word", analysis.tokens[index - 1].norm)
            add(features, "next word", token[1].norm)
        if features.groups & REPETITION:
            add(features, "repeats, tag", before, after, token.tag)
            add(features, "distance to repeat", bucket(node.next_same - index), token.tag)
            add(features, "next pronoun, tag", next_pronoun(analysis, index), token.tag, label)
        if features.groups & TREE:
            add(features, "label, tag, place in name", label, token.tag, place)
            add(features, "label, governor's tag", label, analysis.tokens[governor].tag, token.tag)
            add(features, "label, determiner", label, determiner)
            if features.groups & CONJUNCTIONS:
                add(features, "word, label", token.norm, label)
                add(features, "repeats, label, determiner", before + after > 0, label, determiner)
                add(features, "label, governor's label", label, analysis.tokens[governor].label, token.tag)


cdef inline int next_pronoun(Analysis analysis, int32_t index) noexcept nogil:
    """The first pronoun ahead that could point back at a thing or an event."""
    cdef int32_t other
    for other in range(index + 1, min(index + PRONOUN_REACH, analysis.n_tokens)):
        if WORD_IT <= analysis.nodes[other].word <= WORD_THESE:
            if analysis.nodes[other].word < WORD_THIS or analysis.tokens[other].tag != TAG_IN:
                return analysis.nodes[other].word
    return WORD_OPEN
