"""Names in place of "I" and "you", with the verbs that must then change."""

from collections.abc import Iterator

from fastcoref._answers.words import FINITE_TAGS, NOUN_TAGS, VERB_TAGS, listed
from fastcoref._core.answers.words import Row, Words
from fastcoref._core.base.symbols import Tag
from fastcoref._core.mentions.candidates import Form
from fastcoref._core.text.lexicon import Gender

REACH = 40  # tokens from a subject to its verbs

_POSSESSIVE = frozenset(["my", "mine", "your", "yours"])
_REFLEXIVE = frozenset(["myself", "yourself"])
_PLAIN = frozenset(["i", "me", "you"])
_REFLEXIVES: dict[int, str] = {Gender.GENDER_MALE: "himself", Gender.GENDER_FEMALE: "herself"}
_THIRD_PERSON = {
    "am": "is",
    "are": "is",
    "were": "was",
    "have": "has",
    "do": "does",
    "go": "goes",
    "ai": "is",
}
_BEFORE_INVERSION = frozenset(["so", "neither", "nor", "and", "but", "or", "as", "than"])
_CLITICS = {"'m": "is", "'re": "is", "'ve": "has", "'ll": "will", "'d": "would"}
_BEFORE_FIXED = listed("thank bless excuse pardon dear oh")
_AFTER_FIXED = listed("all both two guys own who")
_OATHS = listed("god gosh goodness word lord lady dear honour honor majesty highness excellency grace")
_QUESTION_TAGS = (Tag.TAG_WDT, Tag.TAG_WP, Tag.TAG_WP_POSSESSIVE, Tag.TAG_WRB)
_BETWEEN = (Tag.TAG_RB, Tag.TAG_RBR, Tag.TAG_DT)  # a subject and its verb


def is_person_slot(row: Row, words: Words) -> bool:
    token = row.token_start
    if row.form not in (Form.FORM_I, Form.FORM_YOU) or row.token_end != token + 1:
        return False
    before, word, after = (words.lower(token + step) for step in (-1, 0, 1))
    is_aside = after in ("know", "see", "mean") and words.is_punctuation(token + 2)
    is_fixed = (before in _BEFORE_FIXED and word != "i") or after in _AFTER_FIXED
    is_oath = word in _POSSESSIVE and after in _OATHS and words.tags[token + 2] not in NOUN_TAGS
    is_numeral = word == "i" and words.tags[token - 1] in NOUN_TAGS and words.written(token - 1).istitle()
    is_numeral = is_numeral and not words.opens_sentence(token)
    return word in _PLAIN | _POSSESSIVE | _REFLEXIVE and not (is_aside or is_fixed or is_oath or is_numeral)


def form_of(name: str, token: int, gender: int, words: Words) -> str:
    word = words.lower(token)
    if word in _REFLEXIVE:
        return _REFLEXIVES.get(gender, "themselves")
    return name + words.possessive_ending(is_plural=False) if word in _POSSESSIVE else name


def mended_verbs(subject: int, words: Words) -> Iterator[tuple[int, str]]:
    """Each verb's token, and what it becomes."""
    if words.lower(subject) not in ("i", "you"):
        return
    if (clitic := words.lower(subject + 1)) in _CLITICS:
        verb = "had" if clitic == "'d" and _is_perfect(subject + 2, words) else _CLITICS[clitic]
        yield subject + 1, " " * words.touches_previous(subject + 1) + verb
    if (opener := _inverted_verb(subject, words)) is not None:
        if words.lower(opener) in _THIRD_PERSON:
            yield opener, _THIRD_PERSON[words.lower(opener)]
    elif not _is_conjunct(subject, words):
        for own in _finite_verbs(subject, words):
            word, is_present = words.lower(own), words.tags[own] not in (Tag.TAG_VBD, Tag.TAG_VBZ, Tag.TAG_MD)
            if word in _THIRD_PERSON or (is_present and word not in _CLITICS):
                yield own, _third_person(word)


def _is_conjunct(subject: int, words: Words) -> bool:
    """As in "Ann and I are". In "I met Ann and I am glad", the sentence has had its verb."""
    if words.lower(subject - 1) not in ("and", "or") or words.tags[subject - 2] not in (
        *NOUN_TAGS,
        Tag.TAG_PRP,
    ):
        return False
    token = subject - 2
    while not (words.opens_sentence(token) or words.is_punctuation(token - 1)) and subject - token < REACH:
        token -= 1
        if words.tags[token] in VERB_TAGS:
            return False
    return True


def _verb_after(token: int, words: Words) -> int:
    verb = token + 1
    while verb - token < REACH and (words.tags[verb] in _BETWEEN or words.lower(verb) in _REFLEXIVE):
        verb += 1
    return verb


def _finite_verbs(subject: int, words: Words) -> Iterator[int]:
    """Its own, and those that a conjunction or a comma joins to that before any other subject comes."""
    verb = _verb_after(subject, words)
    is_object = words.lower(subject) == "you" and words.tags[subject - 1] in (
        *VERB_TAGS,
        Tag.TAG_IN,
        Tag.TAG_TO,
    )
    is_mistagged = words.tags[verb] in (Tag.TAG_VB, Tag.TAG_NN) or words.lower(verb) == "like"
    if words.tags[verb] not in FINITE_TAGS and (is_object or not is_mistagged):  # as in "made you go"
        return
    yield verb
    joined: tuple[int, ...] = FINITE_TAGS if words.tags[verb] == Tag.TAG_MD else (Tag.TAG_VB, *FINITE_TAGS)
    end = int(words.layout.sentence_bounds[words.layout.sentence_of(subject) + 1])
    for token in range(verb + 1, min(end, subject + REACH)):
        if token <= verb:
            continue
        if (
            words.tags[token] in (Tag.TAG_CC, Tag.TAG_COMMA)
            and words.tags[_verb_after(token, words)] in joined
        ):
            yield (verb := _verb_after(token, words))
        elif words.tags[token] in FINITE_TAGS:
            return
        elif words.tags[token] in (Tag.TAG_TO, Tag.TAG_VB):  # "I want to sing and dance"
            joined = FINITE_TAGS


def _inverted_verb(subject: int, words: Words) -> int | None:
    """As in "Do you?", "where are you going" and "so am I"."""
    verb = subject - 1 - (words.lower(subject - 1) == "n't")
    if verb < 0 or (words.lower(verb) not in _THIRD_PERSON and words.tags[verb] != Tag.TAG_MD):
        return None
    if (
        words.opens_sentence(verb)
        or words.is_punctuation(verb - 1)
        or words.lower(verb - 1) in _BEFORE_INVERSION
    ):
        return verb
    asks = any(words.tags[own] in _QUESTION_TAGS for own in range(max(verb - 3, 0), verb))
    return verb if asks and words.tags[verb - 1] != Tag.TAG_PRP else None


def _is_perfect(token: int, words: Words) -> bool:
    token += words.tags[token] == Tag.TAG_RB and words.lower(token) != "better"
    return words.tags[token] in (Tag.TAG_VBN, Tag.TAG_VBD) or words.lower(token) == "better"


def _third_person(verb: str) -> str:
    if verb in _THIRD_PERSON:
        return _THIRD_PERSON[verb]
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "do", "go")) else "s")
