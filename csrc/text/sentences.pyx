"""Finds sentences: rules settle the gaps that layout and quotes decide, and a linear classifier the rest."""
cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from ..base.doc cimport (
    ALL_CAPS, CAPITALISED, HAS_DIGIT, HAS_LETTER, LINE_BEFORE, PARAGRAPH_BEFORE, SENTENCE_START, SPACE_BEFORE, Doc,
    Step, Token, fold,
)
from ..base.keyindex cimport NOT_FOUND, KeyIndex
from ..base.vector cimport vector
from ..linear.features cimport FeatureRows, Features, Weights, add, bucket, int32_array
from .characters cimport EM_DASH, EN_DASH, is_stop
from .lexicon cimport SPEECH_VERB, Lexeme, Lexicon
from .lines cimport Layout, find_layout, is_wrap, runs_on, starts_small

import numpy as np

from fastcoref._util.arrays import require


cdef enum:
    LONGEST_SENTENCE = 120
    SHORTEST_PIECE = 20  # of a sentence that is cut for its length
    LONGEST_TAIL = 6  # closing quotes, brackets and citations after a full stop
    ONE = 256  # a score of this much is one unit of log odds
    UNSCORED = -12 * ONE
    BARE_MARGIN = 3 * ONE  # the classifier has seen many headings run into the text, and would cut names for them
    CASE = CAPITALISED | ALL_CAPS | HAS_LETTER | HAS_DIGIT
    COARSE = 0x3F  # the top levels of the tree of word clusters
    MEDIUM = 0x3FF

SCORE_UNIT = ONE

cdef enum Ending:
    NO_ENDING, STOP, ENCLOSED_STOP, ABBREVIATION, PAUSE, CLOSER

cdef enum Verdict:
    CONTINUES, BREAKS, DOUBTFUL

# What has been read of the current sentence.
cdef struct Sentence:
    int32_t start
    int32_t n_small_words
    int32_t n_inflected_verbs
    int32_t n_open_brackets
    int32_t n_quotes


cdef inline uint32_t initial(Doc doc, const Token* token) noexcept nogil:
    return doc.character(token.start) if token.sentence >= 0 else 0


cdef inline bint is_quote(uint32_t character) noexcept nogil:
    return fold(character) == c'"' or fold(character) == c"'"


cdef inline bint is_closer(Doc doc, const Token* token) noexcept nogil:
    cdef uint32_t character = initial(doc, token)
    if token.flags & (HAS_LETTER | HAS_DIGIT):
        return False
    if character in (c'"', c"'", c"_"):
        return not token.flags & SPACE_BEFORE
    return character in (c")", c"]", c"}", 0xBB, 0x2019, 0x201D)


cdef inline const Token* last_mark(Doc doc, const Token* token) noexcept nogil:
    """The token before this one, passing over closing quotes, brackets and citations such as [12]."""
    cdef const Token* mark = token - 1
    while token - mark <= LONGEST_TAIL and is_closer(doc, mark):
        mark -= 3 if (mark - 1).flags & HAS_DIGIT and initial(doc, mark - 2) == c"[" else 1
    return mark


cdef inline Ending ending_before(Doc doc, const Token* token) noexcept nogil:
    cdef const Token* mark = last_mark(doc, token)
    cdef bint enclosed = mark != token - 1
    if mark.flags & (HAS_LETTER | HAS_DIGIT):
        if doc.character(mark.end - 1) == c".":
            return ABBREVIATION
    elif is_stop(initial(doc, mark)):
        return ENCLOSED_STOP if enclosed else STOP
    elif initial(doc, mark) in (c":", c";", c"-", EN_DASH, EM_DASH):
        return PAUSE
    return CLOSER if enclosed else NO_ENDING


cdef inline void begin(Sentence* sentence, int32_t start) noexcept nogil:
    sentence.start = start
    sentence.n_small_words = sentence.n_inflected_verbs = sentence.n_open_brackets = sentence.n_quotes = 0


cdef inline void extend(
    Sentence* sentence, Doc doc, const Token* token, const Lexeme* lexemes
) noexcept nogil:
    cdef uint32_t character
    if token.flags & (HAS_LETTER | CAPITALISED) == HAS_LETTER:
        sentence.n_small_words += 1
        sentence.n_inflected_verbs += (lexemes[token.lexeme].verb_lemma != 0) & (
            lexemes[token.lexeme].senses[0] == 0
        )
    elif not token.flags & HAS_LETTER:
        character = fold(initial(doc, token))
        sentence.n_quotes += character == c'"'
        if character in (c"(", c"["):
            sentence.n_open_brackets += 1
        elif character in (c")", c"]") and sentence.n_open_brackets:
            sentence.n_open_brackets -= 1


cdef inline uint32_t word_class(const Token* token, const Lexeme* lexemes) noexcept nogil:
    """The cluster of the word as it is written, or the shape of a word that has none."""
    cdef const Lexeme* lexeme = &lexemes[token.lexeme]
    cdef uint32_t cluster = lexeme.capitalised_cluster if token.flags & CAPITALISED else lexeme.cluster
    return cluster if cluster else token.shape


cdef void describe_gap(
    Features* features, Doc doc, int32_t index, Sentence sentence, const Lexeme* lexemes, bint has_lines
) noexcept nogil:
    cdef const Token* right = &doc.tokens[index]
    cdef const Token* left = right - 1
    cdef const Token* mark = last_mark(doc, right)
    cdef const Token* first = &doc.tokens[sentence.start]
    cdef const Lexeme* word = &lexemes[right.lexeme]
    cdef int ending = ending_before(doc, right), length = bucket(index - sentence.start)
    cdef int right_case = right.flags & CASE, left_case = left.flags & CASE, next_case = right[1].flags & CASE
    cdef int n_small = min(sentence.n_small_words, 3)
    cdef bint stopped = ending == STOP or ending == ENCLOSED_STOP
    cdef uint32_t left_class = word_class(left, lexemes), right_class = word_class(right, lexemes)
    cdef uint32_t next_class = word_class(right + 1, lexemes), earlier_class = word_class(left - 1, lexemes)

    add(features, "ending", ending, right_case, right.flags & SPACE_BEFORE)
    add(features, "layout", ending, has_lines)
    add(features, "mark", mark.norm, ending, right_case)
    add(features, "before mark", (mark - 1).norm, ending)
    add(features, "shape before mark", (mark - 1).shape, ending, right_case)
    add(features, "left word", left.form)
    add(features, "left ending", left.ending, left_case)
    add(features, "left class", left_class, stopped)
    add(features, "left small class", lexemes[left.lexeme].cluster & MEDIUM, left_case)
    add(features, "left classes", earlier_class & COARSE, left_class & COARSE, stopped)
    add(features, "earlier class", earlier_class, ending, left_case)
    add(features, "left shapes", (left - 2).shape, (left - 1).shape, left.shape)

    add(features, "right word", right.form, stopped)
    add(features, "right word and ending", right.form, ending, left_case)
    add(features, "right suffix", right.suffix, right_case, stopped)
    add(features, "right class", right_class, stopped)
    add(features, "right medium class", right_class & MEDIUM, ending)
    add(features, "right small class", word.cluster, right_case, stopped)
    add(features, "right coarse classes", word.cluster & COARSE, right_class & COARSE, stopped)
    add(features, "right kind", word.flags, word.name_frequency // 4, word.cluster != 0, right_case, stopped)
    add(features, "right parts of speech", word.senses[0] != 0, word.verb_supersense != 0,
        word.adjective_sense != 0, right_case, next_case, stopped)
    add(features, "right words", right.form, right[1].norm)
    add(features, "right word and case", right.form, next_case, stopped)
    add(features, "right classes", right_class & MEDIUM, next_class & COARSE, stopped)
    add(features, "right shapes", right.shape, right[1].shape, right[2].shape, stopped)
    add(features, "next word", right[1].form, right_case, stopped)
    add(features, "next class", next_class, left_case, stopped)
    add(features, "third class", word_class(right + 2, lexemes) & MEDIUM, next_case, stopped)
    add(features, "speech", lexemes[right[1].lexeme].flags & SPEECH_VERB,
        lexemes[right[2].lexeme].flags & SPEECH_VERB, ending)

    add(features, "words", left.norm, right.form)
    add(features, "classes", left_class & COARSE, right_class & COARSE, left_case, right_case)
    add(features, "shapes", left.shape, right.shape, right[1].shape)
    add(features, "cases", (left - 1).flags & CASE, left_case, right_case, next_case, right[2].flags & CASE,
        ending)
    add(features, "kinds", lexemes[left.lexeme].flags, lexemes[left.lexeme].name_frequency // 6, left_case,
        word.flags, word.name_frequency // 6, right_case)

    add(features, "length", length, ending, n_small, right_case)
    add(features, "length and left", length, left.shape, (mark - 1).shape)
    add(features, "length and right", min(length, 5), right_class & COARSE, next_case, stopped)
    add(features, "verbs", min(sentence.n_inflected_verbs, 2), length, ending)
    add(features, "first word", first.norm, ending, length > 4)
    add(features, "first class", word_class(first, lexemes) & MEDIUM, min(length, 3), stopped)
    add(features, "first shape", first.shape, length, ending)
    add(features, "after a stop", ending_before(doc, first) if sentence.start else -1, ending, n_small)
    add(features, "enclosed", sentence.n_open_brackets > 0, sentence.n_quotes & 1, ending, right_case)


cdef inline bint is_bare_gap(Doc doc, const Token* token) noexcept nogil:
    """Within a line, and with no punctuation before it."""
    cdef const Token* left = token - 1
    if token.flags & LINE_BEFORE or not left.flags & (HAS_LETTER | HAS_DIGIT):
        return False
    return doc.character(left.end - 1) != c"."


cdef inline int32_t pause_score(Doc doc, const Token* token) noexcept nogil:
    """How good a place the gap before this token is to cut a long sentence, by its punctuation alone."""
    if not token.flags & SPACE_BEFORE or is_closer(doc, token):
        return UNSCORED - ONE
    if ending_before(doc, token) == PAUSE:
        return -2 * ONE
    return -4 * ONE if initial(doc, token - 1) == c"," else UNSCORED


@cython.final
cdef class SentenceSplitter(Step):
    cdef Lexicon lexicon
    cdef Weights weights
    cdef KeyIndex titles  # "Mr.", which ends a sentence only at a paragraph's end
    cdef KeyIndex open_words  # "the", after which a line break is a wrap
    cdef bint is_sparing  # it asks the classifier less. A sparse model's sentences are part of its format.

    def __cinit__(self, arrays, Lexicon lexicon not None, bint sparing=False):
        self.lexicon, self.is_sparing = lexicon, sparing
        self.weights = Weights(arrays, "weights", 1)
        self.titles = KeyIndex(require(arrays, "titles", np.uint64, (None,)))
        self.open_words = KeyIndex(require(arrays, "open_words", np.uint64, (None,)))

    def split(self, Doc doc not None):
        """Mark and number the sentences of a document whose words this lexicon has looked up."""
        with nogil:
            self.fill(doc)

    cdef int fill(self, Doc doc) except -1 nogil:
        return self.scan(doc, None, NULL, NULL)

    def examples(self, Doc doc not None, FeatureRows rows not None, bint keep_sentences):
        """Add a row for each gap that the classifier decides, and return the token after each.

        Features see the document's own sentences with `keep_sentences`, and otherwise it is split anew.
        """
        cdef vector[int32_t] gaps
        cdef vector[uint8_t] starts
        cdef int32_t index
        for index in range(doc.n_tokens):
            starts.push_back(doc.tokens[index].flags & SENTENCE_START)
        self.scan(doc, rows, &gaps, starts.data() if keep_sentences else NULL)
        return int32_array(gaps)

    cdef int scan(
        self, Doc doc, FeatureRows rows, vector[int32_t]* gaps, const uint8_t* given_starts
    ) except -1 nogil:
        cdef const Lexeme* lexemes = self.lexicon.lexemes.data()
        cdef Layout layout = find_layout(doc)
        cdef vector[int32_t] scores
        cdef Features features
        cdef Sentence sentence
        cdef Verdict verdict
        cdef Token* token
        cdef int32_t index, line_start = 0
        cdef bint breaks
        scores.assign(doc.n_tokens, UNSCORED)
        begin(&sentence, 0)
        for index in range(1, doc.n_tokens):
            token = &doc.tokens[index]
            extend(&sentence, doc, token - 1, lexemes)
            verdict = self.judge(doc, token, layout, line_start)
            if verdict == DOUBTFUL and self.is_sparing and self.goes_on(doc, token, layout):
                verdict = CONTINUES
            if token.flags & LINE_BEFORE:
                line_start = token.start
            breaks = verdict == BREAKS
            if verdict == DOUBTFUL:
                self.weights.begin(&features)
                describe_gap(&features, doc, index, sentence, lexemes, layout.has_lines)
                scores[index] = self.weights.total(&features)
                breaks = scores[index] > (BARE_MARGIN if self.is_sparing and is_bare_gap(doc, token) else 0)
                if gaps:
                    rows.append(&features)
                    gaps.push_back(index)
            if given_starts:
                breaks = given_starts[index]
            token.flags &= ~SENTENCE_START
            if breaks:
                token.flags |= SENTENCE_START
                begin(&sentence, index)
            elif index - sentence.start == LONGEST_SENTENCE and not given_starts:
                self.cut(doc, &sentence, scores.data())
        return doc.index_sentences()

    cdef inline Verdict judge(
        self, Doc doc, const Token* token, Layout layout, int32_t line_start
    ) noexcept nogil:
        """What the rules say of the gap before a token."""
        cdef const Token* left = token - 1
        cdef Ending ending
        if token.flags & PARAGRAPH_BEFORE:
            return BREAKS
        # Most gaps are before a word in lower case, and after another word.
        if token.flags & (CASE | LINE_BEFORE) == HAS_LETTER and left.flags & HAS_LETTER:
            return CONTINUES
        if is_closer(doc, token) or initial(doc, token) in (c",", c";"):
            return CONTINUES
        ending = ending_before(doc, token)
        if ending == ABBREVIATION and self.titles.find(left.norm) != NOT_FOUND:
            return CONTINUES
        if token.flags & LINE_BEFORE and not is_wrap(layout, token, line_start) and not runs_on(doc, token):
            if left.flags & CAPITALISED or self.open_words.find(left.norm) == NOT_FOUND:
                return BREAKS
        if not token.flags & SPACE_BEFORE:
            if ending == STOP and (token.flags & CAPITALISED or initial(doc, left) >= 128):
                return DOUBTFUL
            return CONTINUES
        if ending == ENCLOSED_STOP and is_quote(initial(doc, left)) and self.names_speaker(doc, token):
            return CONTINUES
        if ending == NO_ENDING and (starts_small(doc, token) or is_stop(initial(doc, token))):
            return CONTINUES
        return DOUBTFUL

    cdef inline bint goes_on(self, Doc doc, const Token* token, Layout layout) noexcept nogil:
        """Within a line. Only a text with no line breaks has headings that run into the next sentence."""
        cdef const Token* left = token - 1
        if token.flags & LINE_BEFORE:
            return False
        if left.flags & HAS_LETTER and doc.character(left.end - 1) != c".":
            return layout.has_lines or not left.flags & CAPITALISED and self.open_words.find(left.norm) != NOT_FOUND
        return initial(doc, left) in (c",", c"(") and left.end - left.start == 1

    cdef bint names_speaker(self, Doc doc, const Token* token) noexcept nogil:
        """Whether the words after a quotation go on like "she asked" or "Mr. Roux asked."."""
        cdef const Token* verb = token
        if starts_small(doc, token):
            return True
        if initial(doc, last_mark(doc, token)) == c".":
            return False
        while verb.flags & CAPITALISED and verb - token < 3:
            verb += 1
        return verb != token and self.lexicon.lexemes[verb.lexeme].flags & SPEECH_VERB

    cdef void cut(self, Doc doc, Sentence* sentence, const int32_t* scores) noexcept nogil:
        """Start a new sentence at the best gap of one that has grown too long."""
        cdef int32_t end = sentence.start + LONGEST_SENTENCE
        cdef int32_t index, score, best = sentence.start + SHORTEST_PIECE, best_score = UNSCORED - ONE
        for index in range(best, end - SHORTEST_PIECE + 1):
            score = pause_score(doc, &doc.tokens[index])
            if scores[index] > UNSCORED:
                score = max(score, scores[index])
            if score >= best_score:
                best, best_score = index, score
        doc.tokens[best].flags |= SENTENCE_START
        begin(sentence, best)
        for index in range(best, end):
            extend(sentence, doc, &doc.tokens[index], self.lexicon.lexemes.data())
