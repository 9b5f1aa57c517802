"""The named-entity tagger: the spans of names, and whether each is a person, an organisation or a place."""
cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from ..text.analysis cimport NONE, Analysis, Node
from .chunker cimport Chunk, Chunker
from ..base.doc cimport ALL_CAPS, CAPITALISED, SENTENCE_START, Span, Token
from ..linear.features cimport Features, add
from ..text.lexicon cimport (
    CLASS_ABSTRACT, CLASS_ORGANISATION, CLASS_PERSON, CLASS_PLACE, COMMON_WORD, SPEECH_VERB, Lexeme,
)
from ..base.symbols cimport (
    DEP_APPOS, DEP_NMOD_POSS, TAG_CC, TAG_FW, TAG_HYPHEN, TAG_JJ, TAG_POS, TAG_PRP, is_noun, is_proper_noun,
)
from ..text.words cimport WORD_HE, WORD_OF, WORD_OPEN, WORD_THE, WORD_THEY

from fastcoref._core.linear.features import ALL_GROUPS


cpdef enum NameType:
    PERSON, ORGANISATION, PLACE, OTHER

cdef enum:
    PRONOUN_REACH = 16  # tokens
    SHARE_STEP = 52  # cuts a share of 255 into five levels
    COARSE_CLUSTER = 0x3F
    FINE_CLUSTER = 0x3FF


cdef inline uint8_t class_of(int32_t name_type) noexcept nogil:
    if name_type == PERSON:
        return CLASS_PERSON
    if name_type == ORGANISATION:
        return CLASS_ORGANISATION
    return CLASS_PLACE if name_type == PLACE else CLASS_ABSTRACT


cdef inline bint looks_like_name(Analysis text, int32_t index) noexcept nogil:
    cdef const Token* token = &text.tokens[index]
    if is_proper_noun(token.tag):
        return True
    if not token.flags & CAPITALISED or token.tag == TAG_PRP:
        return False
    if not token.flags & SENTENCE_START:
        return True
    # Every sentence begins with a capital, so its first word needs another sign.
    if not (is_noun(token.tag) or token.tag == TAG_JJ):
        return False
    return token[1].flags & CAPITALISED or not text.nodes[index].lexeme.flags & COMMON_WORD


cdef inline bint connects_name(Analysis text, int32_t index) noexcept nogil:
    """Whether the token is an "of", "of the", "and", "'s", "de" or hyphen between two words of a name."""
    cdef int32_t before = index - 1, after = index + 1
    cdef int word = text.nodes[index].word
    if word == WORD_OF:
        after += text.nodes[after].word == WORD_THE
    elif word == WORD_THE and text.nodes[before].word == WORD_OF:
        before -= 1
    elif text.tokens[index].tag not in (TAG_CC, TAG_FW, TAG_HYPHEN, TAG_POS):
        return False
    return looks_like_name(text, before) and looks_like_name(text, after)


cdef inline int pronoun_profile(const Lexeme* lexeme) noexcept nogil:
    """How often the word is a "he" or "she", and how often an "it", in one small number."""
    cdef int personal = (lexeme.male_share + lexeme.female_share) // SHARE_STEP
    return 8 * personal + lexeme.neuter_share // SHARE_STEP


cdef inline int next_pronoun(Analysis text, int32_t index) noexcept nogil:
    cdef int32_t other
    for other in range(index, min(index + PRONOUN_REACH, text.n_tokens)):
        if WORD_HE <= text.nodes[other].word <= WORD_THEY:
            return text.nodes[other].word
    return WORD_OPEN


cdef inline int32_t apposition_of(Analysis text, int32_t root) noexcept nogil:
    """The noun that describes a name, on either side: "the poet, Byron" or "Byron, a poet"."""
    cdef int32_t child = text.nodes[root].first_child
    if text.tokens[root].label == DEP_APPOS:
        return text.governor(root)
    while child != NONE and text.tokens[child].label != DEP_APPOS:
        child = text.nodes[child].next_sibling
    return child


cdef void word_features(Analysis text, int32_t index, Features* features) noexcept nogil:
    cdef const Token* token = &text.tokens[index]
    cdef const Node* node = &text.nodes[index]
    cdef const Lexeme* lexeme = node.lexeme
    cdef int place = (node.name_start == index) + 2 * (node.name_end == index + 1)
    add(features, "word", token.norm)
    add(features, "shape, place in name", token.shape, place)
    add(features, "tag, place in name, capitals", token.tag, place, token.flags & (SENTENCE_START | ALL_CAPS))
    add(features, "prefix", token.prefix)
    add(features, "suffix", token.suffix)
    add(features, "cluster", lexeme.capitalised_cluster)
    add(features, "cluster's top", lexeme.capitalised_cluster & FINE_CLUSTER)
    add(features, "WordNet classes", lexeme.name_class, lexeme.noun_class, lexeme.flags & COMMON_WORD)
    add(features, "previous word", text.tokens[index - 1].norm)
    add(features, "next word", token[1].norm)
    add(features, "next tag, place in name", token[1].tag, place)


cdef void phrase_features(Analysis text, int32_t index, Features* features) noexcept nogil:
    """Of the whole run of proper nouns, because its first token already decides the type."""
    cdef const Node* node = &text.nodes[index]
    cdef int32_t root = node.name_root, start = node.name_start, last = node.name_end - 1
    cdef int32_t governor = text.governor(root), apposition = apposition_of(text, root)
    cdef const Node* phrase = &text.nodes[root]
    cdef const Lexeme* first_word = text.nodes[start].lexeme
    cdef const Lexeme* last_word = text.nodes[last].lexeme
    cdef const Lexeme* governing = text.nodes[governor].lexeme
    cdef int label = text.tokens[root].label
    cdef int determiner = 0 if phrase.determiner == NONE else 1 + text.nodes[phrase.determiner].word
    cdef bint alone = start == last
    add(features, "last word", text.tokens[last].norm)
    add(features, "last word's cluster", last_word.capitalised_cluster & FINE_CLUSTER)
    add(features, "last word's coarse cluster", last_word.capitalised_cluster & COARSE_CLUSTER, alone)
    add(features, "last word's senses", last_word.noun_supersense, last_word.name_class, alone)
    add(features, "last word's pronouns", pronoun_profile(last_word), alone)
    add(features, "last word's shape, ending", text.tokens[last].shape, text.tokens[last].ending)
    add(features, "first name", first_word.name_frequency // 3, alone, last_word.flags & COMMON_WORD)
    add(features, "first word's pronouns", pronoun_profile(first_word), alone)
    add(features, "title, suffix", text.nodes[start].word, first_word.noun_gender, text.nodes[last].word)
    add(features, "determiner, tag", determiner, text.tokens[root].tag, alone)
    add(features, "preposition, determiner", text.tokens[phrase.marker].norm, determiner)
    add(features, "label, governor", label, text.nodes[governor].lemma)
    if label == DEP_NMOD_POSS or is_noun(text.tokens[governor].tag):
        add(features, "label, governing noun", label, governing.noun_supersense)
    else:
        add(features, "label, governing verb", label, governing.verb_supersense, governing.flags & SPEECH_VERB)
    add(features, "next pronoun, label", next_pronoun(text, last + 1), label)
    if apposition != NONE:
        add(features, "apposition", text.nodes[apposition].lexeme.noun_class, label == DEP_APPOS)


@cython.final
cdef class NameTagger(Chunker):
    """A chunker whose types are the `NameType`s."""

    def __init__(self, arrays):
        super().__init__(arrays, "weights", len(NameType), ALL_GROUPS)

    cdef bint considers(self, Analysis text, int32_t index) noexcept nogil:
        return looks_like_name(text, index) or connects_name(text, index)

    cdef void token_features(self, Analysis text, int32_t index, Features* features) noexcept nogil:
        word_features(text, index, features)
        phrase_features(text, index, features)

    def mark(self, Analysis text not None):
        """List the named entities, and give each of their tokens its class."""
        cdef vector[Chunk] names
        cdef Chunk name
        cdef int32_t index
        with nogil:
            self.find(text, names)
            for index in range(text.n_tokens):
                text.nodes[index].name_class = 0
            text.named_entities.clear()
            for name in names:
                text.named_entities.push_back(Span(name.start, name.end))
                for index in range(name.start, name.end):
                    text.nodes[index].name_class = class_of(name.type)


def marked_classes(Analysis text not None):
    """The `NounClass` with which each token is marked."""
    return [text.nodes[index].name_class for index in range(text.n_tokens)]
