"""The fields of a lexeme that come from WordNet."""

from typing import Any

from fastcoref._core.base.doc import norm_hash
from fastcoref._core.text.lexicon import LEXEME_DTYPE, LexemeFlag, NounClass
from fastcoref.training._front_end.wordnet import (
    ADJECTIVE,
    ANTONYM,
    DERIVATION,
    INSTANCE_OF,
    NOUN,
    PARTS_OF_SPEECH,
    SIMILAR_TO,
    VERB,
    Synset,
    WordNet,
)

Fields = dict[str, Any]

# Offsets are unique only within one data file, so an adjective's has this bit set.
_ADJECTIVE_BIT = 1 << 31

# A synset takes the class of the nearest of these above it (lemma:sense number) ...
_CLASS_ROOTS = {
    NounClass.CLASS_PERSON: "person:1 spiritual_being:1 imaginary_being:1 operator:2 homo:2",
    NounClass.CLASS_ORGANISATION: "organization:1 legislature:1 court:1 university:1 college:1",
    NounClass.CLASS_GROUP: "social_group:1 people:1 family:1",
    NounClass.CLASS_EVENT: "meeting:1 social_gathering:1",
    NounClass.CLASS_OBJECT: "barrier:1 publication:1",
    NounClass.CLASS_PLACE: "location:1 country:1 structure:1 facility:1 way:6 geological_formation:1 "
    "body_of_water:1 land:4 celestial_body:1 universe:1 workplace:1",
    NounClass.CLASS_ANIMAL: "animal:1",
    NounClass.CLASS_DATE: "time_period:1 time_unit:1",
}
# ... or else that of its lexicographer file (see lexnames(5)) ...
_CLASS_FILES = {
    NounClass.CLASS_EVENT: (4, 11, 22),  # act, event, process
    NounClass.CLASS_ANIMAL: (5,),
    NounClass.CLASS_OBJECT: (6, 8, 13, 17, 20, 27),  # artifact, body, food, object, plant, substance
    NounClass.CLASS_GROUP: (14,),
    NounClass.CLASS_PLACE: (15,),
    NounClass.CLASS_PERSON: (18,),
    NounClass.CLASS_QUANTITY: (23,),
    NounClass.CLASS_DATE: (28,),
}
# ... except in the file of the most general nouns, which mixes all classes.
_GENERAL_FILE = 3
_GENERAL_ROOTS = {
    NounClass.CLASS_OBJECT: "object:1 matter:3",
    NounClass.CLASS_EVENT: "event:1",
    NounClass.CLASS_GROUP: "group:1",
    NounClass.CLASS_QUANTITY: "measure:2",
}

_SPEECH_VERBS = """
    acknowledge add admit advise agree announce answer argue ask assert beg call claim comment complain
    concede conclude confess confirm continue cry declare demand deny exclaim explain gasp grumble inquire
    insist interrupt mention mumble murmur mutter note observe plead promise protest recall remark repeat
    reply report respond retort say scream shout sigh speak stammer state suggest tell testify urge warn
    whisper write yell
"""
# WordNet knows these only as symbols and acronyms: "he" is helium.
_NOT_NOUNS = "a an are as at be he i in it me no or so"


def short_hash(word: str) -> int:
    return norm_hash(word) & 0xFFFFFFFF


def _padded(synsets: list[Synset], field: str) -> list[int]:
    (length,) = LEXEME_DTYPE[field].shape
    return ([synset.offset for synset in synsets] + [0] * length)[:length]


class Meanings:
    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._class_roots = self._find_roots(_CLASS_ROOTS)
        self._general_roots = self._class_roots | self._find_roots(_GENERAL_ROOTS)
        self._file_classes = {file: kind for kind, files in _CLASS_FILES.items() for file in files}
        self._speech_verbs = set(_SPEECH_VERBS.split())
        self._not_nouns = set(_NOT_NOUNS.split())

    def describe(self, word: str, *, is_person: bool) -> Fields:
        """`is_person` puts senses that are people first: WordNet's first "queen" is an insect."""
        lemmas = {part: lemma for part in PARTS_OF_SPEECH if (lemma := self._wordnet.lemma(part, word))}
        if word in self._not_nouns:
            lemmas.pop(NOUN, None)
        fields: Fields = {"flags": 0}
        if any(
            lemma in sense.words
            for part, lemma in lemmas.items()
            for sense in self._wordnet.senses(part, lemma)
        ):
            fields["flags"] |= LexemeFlag.COMMON_WORD
        if ADJECTIVE in lemmas:
            self._describe_adjective(lemmas[ADJECTIVE], fields)
        if NOUN in lemmas:
            self._describe_noun(lemmas[NOUN], is_person, fields)
            if lemmas[NOUN] != word:
                fields["noun_lemma"] = short_hash(lemmas[NOUN])
        if VERB in lemmas:
            fields["verb_supersense"] = 1 + self._wordnet.senses(VERB, lemmas[VERB])[0].lexicographer_file
            if lemmas[VERB] != word:
                fields["verb_lemma"] = short_hash(lemmas[VERB])
            if lemmas[VERB] in self._speech_verbs:
                fields["flags"] |= LexemeFlag.SPEECH_VERB
        return fields

    def _find_roots(self, roots: dict[NounClass, str]) -> dict[int, NounClass]:
        return {
            sense.offset: kind
            for kind, names in roots.items()
            for lemma, number in (name.split(":") for name in names.split())
            for sense in self._wordnet.senses(NOUN, lemma)[int(number) - 1 : int(number)]
        }

    def _noun_class(self, sense: Synset) -> NounClass:
        roots = self._general_roots if sense.lexicographer_file == _GENERAL_FILE else self._class_roots
        for synset in (sense, *self._wordnet.ancestors(sense)):
            if synset.offset in roots:
                return roots[synset.offset]
        return self._file_classes.get(sense.lexicographer_file, NounClass.CLASS_ABSTRACT)

    def _describe_adjective(self, lemma: str, fields: Fields) -> None:
        sense = self._wordnet.senses(ADJECTIVE, lemma)[0]
        fields["adjective_sense"] = sense.offset | _ADJECTIVE_BIT
        # "Huge" has no antonym but that of "large", to which it is similar.
        similar = (self._wordnet.synset(ADJECTIVE, offset) for offset in sense.targets(SIMILAR_TO))
        antonyms = [offset for synset in (sense, *similar) for offset in synset.targets(ANTONYM)]
        if antonyms:
            fields["antonym"] = antonyms[0] | _ADJECTIVE_BIT

    def _describe_noun(self, lemma: str, is_person: bool, fields: Fields) -> None:
        senses = self._wordnet.senses(NOUN, lemma)
        if senses[0].targets(INSTANCE_OF):
            fields["flags"] |= LexemeFlag.PROPER_NOUN
        names = [sense for sense in senses if lemma not in sense.words]
        if names:
            fields["name_class"] = self._noun_class(names[0])
        senses.sort(key=lambda sense: sense in names)
        if is_person:
            senses.sort(key=lambda sense: self._noun_class(sense) != NounClass.CLASS_PERSON)
        first = senses[0]
        fields["senses"] = _padded(senses, "senses")
        fields["hypernyms"] = _padded(self._wordnet.ancestors(first), "hypernyms")
        fields["noun_class"] = self._noun_class(first)
        fields["noun_supersense"] = 1 + first.lexicographer_file
        if antonyms := first.targets(ANTONYM):
            fields.setdefault("antonym", antonyms[0])
        if verb := self._source_verb(lemma, first):
            fields["verb_lemma"] = short_hash(verb)

    def _source_verb(self, lemma: str, sense: Synset) -> str | None:
        for pointer in sense.pointers:
            is_from_lemma = sense.words[pointer.source_word - 1] == lemma
            if pointer.symbol == DERIVATION and pointer.part_letter == "v" and is_from_lemma:
                return self._wordnet.synset(VERB, pointer.offset).words[pointer.target_word - 1]
        return None
