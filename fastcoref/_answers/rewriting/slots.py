"""Which mentions can be replaced, and what form a replacement must take in their place."""

import re
import unicodedata
from collections.abc import Container

from fastcoref._answers.words import NOMINAL, NOUN_TAGS, PROPER_TAGS, VERB_TAGS, listed
from fastcoref._core.answers.words import Row, Words
from fastcoref._core.base.symbols import Tag
from fastcoref._core.mentions.candidates import Form, Number, Role
from fastcoref._core.text.lexicon import NounClass
from fastcoref._core.text.words import STYLES

from .phrases import Phrase

VERB_REACH, DUMMY_REACH = 4, 7  # tokens

_PLAIN = frozenset(["he", "him", "she", "her", "it", "they", "them", "'em", "em"])
_POSSESSIVE = frozenset(["his", "hers", "its", "their", "theirs"])
_ANAPHORIC_FORMS = (Form.FORM_DEFINITE, Form.FORM_DEMONSTRATIVE, Form.FORM_POSSESSED)
_NEVER_OWNED = (
    Tag.TAG_DT,
    Tag.TAG_IN,
    Tag.TAG_TO,
    Tag.TAG_PRP,
    Tag.TAG_PRP_POSSESSIVE,
    Tag.TAG_STOP,
    Tag.TAG_COMMA,
)
_AUXILIARIES = frozenset(["is", "'s", "was", "be", "been", "has", "had", "became", "becomes", "does", "did"])
_REMARKS = frozenset(
    ["seems", "seemed", "appears", "appeared", "happens", "happened", "time", "best", "worth"]
)
_OF_EASE = listed("easy easier hard harder difficult simple safe cheap expensive free fun")
_CLAUSE_OPENERS = frozenset(["to", "that", "whether", "if", "how", "why", "like"])
_WEATHER = frozenset(["rains", "rained", "raining", "snows", "snowed", "snowing"])
_BEFORE_DUMMY = frozenset(["worth", "damn", "darn"])
_AROUND_DUMMY = frozenset(
    (verb, word)
    for verbs, words in (("take takes took taking", "easy"), ("make makes made making", "to clear possible"))
    for verb in verbs.split()
    for word in words.split()
)
_GENDERED = listed("he him his she her hers")
# These take an object and then a bare noun, adjective or verb: "gave her money", "let her rest".
_WITH_TWO_OBJECTS = re.compile(
    "(?:allow|appoint|ask|assign|award|bak|bid|book|bring|build|buy|call|caus|charg|christen|consider"
    "|cook|cost|crown|declar|deem|den[yi]|driv|dub|earn|elect|email|fax|feed|feel|fetch|fin|forbid|forgiv"
    "|get|giv|grant|guarante|hand|hav|hear|help|keep|label|leav|lend|let|loan|mail|mak|nam|nominat|notic"
    "|observ|offer|order|ow|pass|pay|pour|prescrib|proclaim|promis|pronounc|prov|read|refus|render|sav|see"
    "|sell|send|serv|set|show|sing|spar|tak|teach|tell|text|think|throw|toss|vot|walk|want|watch|win|wish"
    "|writ)[dltn]?(?:e|e?[sdn]|ing)?"
    "|bade|bought|brought|built|drove|fed|felt|forbade|forgave|found|gave|got|gotten|had|has|kept|left|lent"
    "|made|paid|sang|saw|sent|sold|taught|thought|threw|told|took|won|wrote"
)
_SEXLESS = (NounClass.CLASS_ORGANISATION, NounClass.CLASS_ABSTRACT)  # a ship or a country may be "she"
_ORDINALS = listed("first next last")
_AFTER_EITHER = listed("back home last next first most best yesterday today tonight tomorrow")


def is_pronoun_slot(row: Row, words: Words) -> bool:
    token = row.token_start
    if row.token_end != token + 1 or (row.start, row.end) != words.layout.to_characters((token, token + 1)):
        return False
    word = words.lower(token)
    if (word not in _PLAIN and word not in _POSSESSIVE) or words.tags[token] in (Tag.TAG_NNP, Tag.TAG_NN):
        return False
    is_empty = word == "it" and _is_dummy(token, words)
    return not (is_empty or _has_awkward_clitic(token, words) or _is_fixed_expression(token, words))


def is_nominal_slot(row: Row, words: Words) -> bool:
    """A description that only points back. One that says something new would lose it."""
    if row.kind != NOMINAL or row.form not in _ANAPHORIC_FORMS:
        return False
    ends_at_head = row.token_end - (words.tags[row.token_end - 1] == Tag.TAG_POS) == row.head_token_end
    is_apposed = words.tags[row.token_end + (words.lower(row.token_end) in (",", "(", ":"))] in PROPER_TAGS
    return ends_at_head and not is_apposed and row.role not in (Role.ROLE_APPOSITION, Role.ROLE_PREDICATE)


def _has_awkward_clitic(token: int, words: Words) -> bool:
    """ "Mr. Pell's fine" reads well, but "the sailors're" does not."""
    following = words.lower(token + 1)
    return words.touches_previous(token + 1) and following[-1:].isalpha() and following != "'s"


def _is_dummy(token: int, words: Words) -> bool:
    """ "It is wise to wait here" and "it rains". In "it is easy to use" it may refer, so its link decides."""
    before, after = words.lower(token - 1), words.lower(token + 1)
    if before in _BEFORE_DUMMY or (before, after) in _AROUND_DUMMY:
        return True
    following = range(token + 1, min(token + 1 + DUMMY_REACH, words.n_tokens + 1))
    telling = [own for own in following if not _is_auxiliary(own, words)][:2]
    if len(telling) < 2:
        return False
    first, second = map(words.lower, telling)
    is_remark = words.tags[telling[0]] in (Tag.TAG_JJ, Tag.TAG_JJR, Tag.TAG_JJS) or first in _REMARKS
    is_report = words.tags[telling[0]] == Tag.TAG_VBN and second == "that"
    lacks_object = first in _OF_EASE and second == "to" and words.is_punctuation(telling[1] + 2)
    return first in _WEATHER or is_report or (is_remark and second in _CLAUSE_OPENERS and not lacks_object)


def _is_auxiliary(token: int, words: Words) -> bool:
    return words.tags[token] in (Tag.TAG_MD, Tag.TAG_RB, Tag.TAG_RBR) or words.lower(token) in _AUXILIARIES


def _is_fixed_expression(token: int, words: Words) -> bool:
    before, word, after = (words.lower(token + step) for step in (-1, 0, 1))
    if after == "own" or (word in ("them", "it") and after in ("all", "both")):
        return True
    if word in ("his", "her", "their") and after in STYLES and words.written(token + 1).istitle():
        return True
    if word in _GENDERED and "/" in (before, after):
        return True
    if word in _GENDERED:  # "he or she"
        for step in (-1, 1):
            if words.lower(token + step) == "or" and words.lower(token + 2 * step) in _GENDERED:
                return True
    verb = token - 1 - (before == "n't")
    return after == "?" and verb > 0 and words.lower(verb - 1) == ","  # ", isn't it?"


def is_object_or_owner(row: Row, words: Words, own_ends: Container[int]) -> bool:
    """Whether a "her" could be either. `own_ends` has the ends of her other mentions."""
    token = verb = row.token_start
    if words.lower(token) != "her" or not _may_own(token, words):
        return False
    while token - verb < VERB_REACH and words.tags[verb - 1] in (*VERB_TAGS, Tag.TAG_RB):
        verb -= 1
    is_owner = words.tags[token] == Tag.TAG_PRP_POSSESSIVE
    subject_end = verb
    while verb - subject_end < VERB_REACH and subject_end > 0 and _is_mark(words.lower(subject_end - 1)):
        subject_end -= 1
    if verb < token and subject_end in own_ends:  # as the subject's own object she would be "herself"
        return not is_owner and words.tags[token + 1] in NOUN_TAGS
    if row.role == (Role.ROLE_OBJECT if is_owner else Role.ROLE_POSSESSOR):
        return True
    if not is_owner and words.tags[token + 1] in NOUN_TAGS:
        return True
    if row.role == Role.ROLE_OBJECT and words.lower(token + 1) in _ORDINALS:  # "paid her first"
        return False
    is_open = words.tags[token + 1] in (
        *NOUN_TAGS,
        Tag.TAG_VB,
        Tag.TAG_VBG,
        Tag.TAG_JJ,
        Tag.TAG_JJR,
        Tag.TAG_CD,
    )
    if is_open and _WITH_TWO_OBJECTS.fullmatch(words.lower(token - 1)):
        return True
    return verb < token and words.lower(token + 1) in _AFTER_EITHER


def _is_mark(word: str) -> bool:
    """Such as an emoji or a footnote's dagger."""
    return unicodedata.category(word[0]) in ("So", "No", "Mn") or word in "†‡"


def _may_own(token: int, words: Words) -> bool:
    return token + 1 < words.n_tokens and words.tags[token + 1] not in _NEVER_OWNED


def is_possessive(row: Row, words: Words) -> bool:
    last = row.token_end - 1
    if words.lower(last) != "her":
        return words.lower(last) in _POSSESSIVE or words.tags[last] == Tag.TAG_POS
    return _may_own(last, words) and words.tags[last] == Tag.TAG_PRP_POSSESSIVE


def fits(row: Row, source: Row, phrase: Phrase, words: Words) -> bool:
    """Whether the sentence stays grammatical, and means the same to its own speaker."""
    if phrase.start < row.token_end and row.token_start < phrase.end:
        return False
    if (
        not phrase.is_name and source.token_start <= row.token_start < source.token_end
    ):  # "the guests they fed"
        return False
    if words.written(phrase.end) == "(" and words.touches_previous(phrase.end):  # "open()" is code
        return False
    if row.kind == NOMINAL and not phrase.is_name:
        return False
    if row.form in (Form.FORM_HE, Form.FORM_SHE) and source.entity_type in _SEXLESS:
        return False
    if _names_a_participant(phrase, words) and _speaker(row, words) != _speaker(source, words):
        return False
    if Number.NUMBER_UNKNOWN in (row.number, source.number) or row.number == source.number:
        return True
    is_thing = source.entity_type != NounClass.CLASS_PERSON or row.form == Form.FORM_IT
    if (
        phrase.is_name
        and is_thing
        and any(own[-1] == "s" for own in words.layout.words(phrase.start, phrase.end))
    ):
        return True  # "Kubernetes is", and "AirPods Pro are"
    return row.role not in (Role.ROLE_SUBJECT, Role.ROLE_OTHER) or not _verb_shows_number(
        row.token_end, words
    )


def _names_a_participant(phrase: Phrase, words: Words) -> bool:
    own = map(words.lower, range(phrase.start, phrase.end))
    return not phrase.is_name and any(
        word in ("i", "me", "my", "we", "us", "our", "you", "your") for word in own
    )


def _speaker(row: Row, words: Words) -> object:
    return words.layout.speaker_of(row.root), words.layout.text[row.speaker_start : row.speaker_end]


def _verb_shows_number(after: int, words: Words) -> bool:
    for token in range(max(after - 2, 0), min(after + VERB_REACH, words.n_tokens)):
        if words.tags[token] in (Tag.TAG_VBP, Tag.TAG_VBZ) or words.lower(token) in ("was", "were"):
            return True
    return False


def in_case_of(original: str, text: str) -> str:
    if len(original) > 1 and original.isupper():
        return text.upper()
    is_brand = text[1:2].isupper()  # "eBay" keeps its small letter
    return text[0].upper() + text[1:] if original[0].isupper() and not is_brand else text
