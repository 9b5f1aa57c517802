"""Names in place of "I" and "you", with the verbs that must then change."""

from collections.abc import Iterator

from fastcoref._core.base.symbols import Label, Tag
from fastcoref._core.mentions.candidates import Form
from fastcoref._core.text.lexicon import Gender

from .words import Row, Words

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
_FINITE = (Tag.TAG_VBP, Tag.TAG_VBZ, Tag.TAG_VBD, Tag.TAG_MD)
_HELPERS = (Label.DEP_AUX, Label.DEP_AUX_PASS, Label.DEP_COP)
_SUBJECTS = (Label.DEP_NSUBJ, Label.DEP_NSUBJ_PASS)


def is_person_slot(row: Row, words: Words) -> bool:
    token = row.token_start
    if row.form not in (Form.FORM_I, Form.FORM_YOU) or row.token_end != token + 1:
        return False
    before, word, after = (words.lower(token + step) for step in (-1, 0, 1))
    is_aside = after in ("know", "see", "mean") and words.is_punctuation(token + 2)
    is_fixed = before in ("thank", "bless", "excuse", "pardon") or after in (
        "all",
        "both",
        "two",
        "guys",
        "own",
        "who",
    )
    return word in _PLAIN | _POSSESSIVE | _REFLEXIVE and not (is_aside or is_fixed)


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
        yield opener, _THIRD_PERSON[words.lower(opener)]
        return
    if words.labels[subject] not in _SUBJECTS:
        return
    head = words.heads[subject]
    near = range(max(0, subject - REACH), min(subject + REACH, len(words.heads) - 2))
    has_subject = {words.heads[token] for token in near if words.labels[token] in _SUBJECTS}
    joined = [own for own in near if words.heads[own] == head and words.labels[own] == Label.DEP_CONJ]
    if any(words.heads[own] == subject and words.labels[own] == Label.DEP_CONJ for own in near):
        return  # "you and Ann are"
    for clause in (head, *(own for own in joined if own not in has_subject)):
        helpers = [own for own in near if words.heads[own] == clause and words.labels[own] in _HELPERS]
        verb_token = min([*helpers, clause])
        word, tag = words.lower(verb_token), words.tags[verb_token]
        is_present = tag == Tag.TAG_VBP or (tag == Tag.TAG_VB and verb_token == subject + 1)
        if word not in _CLITICS and (is_present or (tag in _FINITE and word in _THIRD_PERSON)):
            yield verb_token, _third_person(word)


def _inverted_verb(subject: int, words: Words) -> int | None:
    """As in "Do you?" and "so am I", where the parser takes the subject for an object."""
    verb = subject - 1 - (words.lower(subject - 1) == "n't")
    is_first = verb == words.layout.sentence_bounds[words.layout.sentence_of(subject)]
    is_first = is_first or words.is_punctuation(verb - 1) or words.lower(verb - 1) in _BEFORE_INVERSION
    is_alone = words.is_punctuation(subject + 1) or not words.written(subject + 1)
    return verb if is_first and is_alone and words.lower(verb) in _THIRD_PERSON else None


def _is_perfect(token: int, words: Words) -> bool:
    token += words.tags[token] == Tag.TAG_RB and words.lower(token) != "better"
    return words.tags[token] in (Tag.TAG_VBN, Tag.TAG_VBD) or words.lower(token) == "better"


def _third_person(verb: str) -> str:
    if verb in _THIRD_PERSON:
        return _THIRD_PERSON[verb]
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "do", "go")) else "s")
