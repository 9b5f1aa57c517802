"""Describes each candidate once, so that comparing two takes a few integer operations."""
cimport cython
from libc.string cimport memset

from ..base.doc cimport NONE, NO_SPEAKER, Span, Token
from ..base.lastseen cimport LastSeen, last_seen, reserve, see
from ..base.symbols cimport DEP_CONJ, is_verb
from ..text.analysis cimport Node
from ..text.lexicon cimport CLASS_ANIMAL, CLASS_PERSON, SPEECH_VERB
from ..text.tagged cimport Tagged, opens_commonly
from ..text.words cimport WORD_I, WORD_YOU
from .agreement cimport classify
from .candidates cimport (
    FIRST_QUOTED_SPEAKER, FORM_COORDINATION, FORM_I, FORM_NAME, KIND_NAME, KIND_NOMINAL, KIND_PRONOUN, NARRATOR,
    NUMBER_SINGULAR, TO_SPEAKER, Appearance, Described, Head, checked, tie,
)
from .heads cimport Heads
from .phrases cimport acronym_of, form_of, phrase_root, read_extent, read_modifiers, read_name, role_of, words_key


cdef enum:
    SPEECH_VERB_REACH = 2  # tokens
    STORY_QUOTATIONS = 20  # a story has this many quotations, which hold one token in STORY_SHARE
    STORY_SHARE = 12


cdef bint near_speech_verb(Analysis analysis, int32_t token) noexcept nogil:
    cdef int32_t index
    for index in range(token - SPEECH_VERB_REACH, token + SPEECH_VERB_REACH + 1):
        if is_verb(analysis.tokens[index].tag) and analysis.nodes[index].lexeme.flags & SPEECH_VERB:
            return True
    return False


cdef bint is_story(Analysis analysis) noexcept nogil:
    """Where the dialogue is in quotation marks, all the rest has one voice."""
    cdef int32_t n_quoted = 0
    cdef size_t number
    for number in range(analysis.quotations.size()):
        n_quoted += analysis.quotations[number].end - analysis.quotations[number].start
    return analysis.quotations.size() >= STORY_QUOTATIONS and n_quoted >= analysis.n_tokens // STORY_SHARE


cdef int32_t speaker_of(Analysis analysis, const Mention* mention, int32_t narrator) noexcept nogil:
    cdef int32_t reporter, named = analysis.tokens[mention.root].speaker
    if mention.quotation == NONE:
        return narrator if named == NO_SPEAKER else named
    reporter = analysis.quotations[mention.quotation].speaker
    if reporter == NONE:
        return NO_SPEAKER
    if analysis.nodes[reporter].word == WORD_I and (named != NO_SPEAKER or narrator != NO_SPEAKER):
        return narrator if named == NO_SPEAKER else named
    return FIRST_QUOTED_SPEAKER | analysis.nodes[analysis.nodes[reporter].name_end - 1].lemma % FIRST_QUOTED_SPEAKER


cdef void describe(Analysis analysis, const Head* head, int32_t narrator, Mention* mention) noexcept nogil:
    memset(mention, 0, sizeof(Mention))
    mention.head = head[0]
    mention.word = mention.root = phrase_root(analysis, head.anchor)
    mention.sentence, mention.quotation = analysis.tokens[head.anchor].sentence, analysis.nodes[head.anchor].quotation
    mention.form = form_of(analysis, mention)
    if mention.form < FORM_NAME:
        mention.kind = KIND_PRONOUN
    else:
        mention.kind = KIND_NAME if mention.form == FORM_NAME else KIND_NOMINAL
    # A later conjunct plays the role of the first.
    cdef const Token* root = &analysis.tokens[mention.root]
    cdef int32_t top = root.head if root.label == DEP_CONJ else mention.root
    mention.role, mention.governor = role_of(analysis, top), analysis.governor(top)
    if head.extent.end:
        mention.start, mention.end = head.extent.start, head.extent.end
    else:
        read_extent(analysis, mention)
    if mention.kind == KIND_NAME:
        read_name(analysis, mention)
    if mention.end - mention.start > head.end - head.start:
        read_modifiers(analysis, mention)
    mention.lexeme, mention.lemma = analysis.nodes[mention.word].lexeme, analysis.nodes[mention.word].lemma
    mention.full_name = mention.lexeme.full_name
    mention.name_key = words_key(analysis, head.start, head.end)
    mention.core_key = words_key(analysis, mention.start, head.end)
    mention.extent_key = words_key(analysis, mention.start, mention.end)
    if mention.form == FORM_COORDINATION:
        mention.lemma = mention.name_key = mention.core_key = words_key(
            analysis, analysis.nodes[mention.root].name_start,
            analysis.nodes[analysis.tokens[head.anchor].head].name_end,
        )
    mention.acronym = acronym_of(analysis, mention)
    mention.speaker = speaker_of(analysis, mention, narrator)
    mention.near_speech_verb = near_speech_verb(analysis, mention.root)
    mention.previous_same_core = mention.next_same_core = mention.same_as = NONE
    mention.tagged_class = analysis.nodes[mention.word].name_class
    classify(analysis, mention)


cdef int share_what_names_say(Mentions found) except -1 nogil:
    """A lone "Okafor" is the person last named in full, such as "Mrs. Okafor" or "Ada Okafor"."""
    cdef LastSeen full_names
    cdef Mention* mention
    cdef int32_t index, full
    reserve(&full_names, 3 * found.count)
    for index in range(found.count):
        mention = &found.mentions[index]
        if mention.kind != KIND_NAME:
            continue
        if mention.name_words.count == 1 and not mention.title:
            full = last_seen(&full_names, mention.lemma)
            if full != NONE and not mention.sure_of_gender:
                mention.noun_class, mention.gender = CLASS_PERSON, found.mentions[full].gender
        elif mention.noun_class == CLASS_PERSON and mention.name_words.count:
            see(&full_names, mention.lemma, index)
            see(&full_names, mention.name_words.lemmas[0], index)
    return 0


cdef int chain_cores(Mentions found) except -1 nogil:
    cdef LastSeen cores
    cdef int32_t index, previous
    reserve(&cores, found.count)
    for index in range(found.count):
        previous = see(&cores, found.mentions[index].core_key, index)
        found.mentions[index].previous_same_core = previous
        if previous != NONE:
            found.mentions[previous].next_same_core = index
    return 0


cdef void find_reporters(Mentions found, const int32_t* owners) noexcept nogil:
    cdef Mention* mention
    cdef int32_t index, subject
    for index in range(found.count):
        mention = &found.mentions[index]
        if mention.form == FORM_I and mention.quotation != NONE:
            subject = found.analysis.quotations[mention.quotation].speaker
            if subject != NONE and owners[subject] != NONE and can_speak(&found.mentions[owners[subject]]):
                tie(mention, owners[subject], TO_SPEAKER)


cdef inline bint can_speak(const Mention* mention) noexcept nogil:
    if mention.number != NUMBER_SINGULAR:
        return False
    return mention.noun_class in (CLASS_PERSON, CLASS_ANIMAL) or mention.kind == KIND_NAME and not mention.noun_class


cdef inline int share_level(int32_t count, int32_t n_tokens) noexcept nogil:
    """0 below 0.3% of the tokens, 1 below 2%, and otherwise 2."""
    return (count > n_tokens // 333) + (count > n_tokens // 50)


cdef int style_of(Analysis analysis) noexcept nogil:
    cdef int32_t index, n_first = 0, n_second = 0
    for index in range(analysis.n_tokens):
        if analysis.nodes[index].quotation == NONE:
            n_first += analysis.nodes[index].word == WORD_I
            n_second += analysis.nodes[index].word == WORD_YOU
    return 3 * share_level(n_first, analysis.n_tokens) + share_level(n_second, analysis.n_tokens)


cdef int tag_tokens(Mentions found) except -1 nogil:
    cdef int32_t index, token
    cdef const Node* node
    found.text.prepare()
    for token in range(found.doc.n_tokens):
        node, found.text.tags[token] = &found.analysis.nodes[token], found.doc.tokens[token].tag
        found.text.classes[token] = node.name_class or node.lexeme.noun_class
    for index in range(found.count):
        if found.mentions[index].noun_class and found.mentions[index].form != FORM_COORDINATION:
            found.text.classes[found.mentions[index].head.end - 1] = found.mentions[index].noun_class
    return 0


cdef Appearance appearance_of(
    Analysis analysis, Tagged text, const Mention* mention, Span extent, int32_t margin
) noexcept nogil:
    cdef Span head = Span(mention.head.start, mention.head.end), speaker = Span(0, 0)
    cdef const Node* node = &analysis.nodes[mention.root]
    cdef int32_t subject = NONE if mention.quotation == NONE else analysis.quotations[mention.quotation].speaker
    # The conjunction keeps heads apart inside the resolver, but users and scorers expect the first conjunct.
    if mention.form == FORM_COORDINATION and extent.start <= mention.root < extent.end:
        head = Span(max(extent.start, node.name_start), min(extent.end, node.name_end))
    if subject != NONE:
        node = &analysis.nodes[subject]
        speaker = Span(node.name_start, node.name_end)
        if NONE < node.determiner < speaker.start:
            speaker.start = analysis.nodes[node.determiner].first
    return Appearance(extent, head, margin, opens_commonly(text, extent), subject, speaker)


@cython.final
cdef class Mentions(Candidates):
    def __cinit__(self, Heads heads not None):
        cdef int32_t index, narrator
        self.analysis, self.doc = heads.analysis, heads.analysis.doc
        self.text = Tagged(self.doc, self.analysis.lexicon)
        with nogil:
            narrator = <int32_t>NARRATOR if is_story(self.analysis) else <int32_t>NO_SPEAKER
            heads.put_in_order()
            self.count = heads.heads.size()
            self.mentions.resize(self.count)
            for index in range(self.count):
                describe(self.analysis, &heads.heads[index], narrator, &self.mentions[index])
            share_what_names_say(self)
            chain_cores(self)
            find_reporters(self, heads.owners.data())
            self.style = style_of(self.analysis)
            tag_tokens(self)
            self.traits.resize(self.count)
            for index in range(self.count):
                self.traits[index] = (<Traits*>&self.mentions[index])[0]

    def described(self, starts, ends, margins):
        """How the mentions appear with these extents."""
        cdef const int32_t* first = checked(starts, self.count)
        cdef const int32_t* end = checked(ends, self.count)
        cdef const int32_t* margin = checked(margins, self.count)
        cdef Described described = Described(self)
        cdef int32_t index
        for index in range(self.count):
            if not 0 <= first[index] < end[index] <= self.doc.n_tokens:
                raise ValueError(f"The extent of mention {index} is out of range.")
        with nogil:
            for index in range(self.count):
                described.appearances[index] = appearance_of(
                    self.analysis, self.text, &self.mentions[index], Span(first[index], end[index]), margin[index]
                )
        return described
