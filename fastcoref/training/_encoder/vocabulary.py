"""The rows of the word table, and what the network is told of each distinct form."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastcoref._core.base.doc import Doc
from fastcoref._core.base.keyindex import KeyIndex
from fastcoref._core.encoder.spellings import Field, spell
from fastcoref._core.text.lexicon import Lexicon
from fastcoref._util.arrays import Array

N_FIELDS = int(Field.N_FIELDS)
MOST_ROWS = {
    Field.FIELD_WORD: 65_535,
    Field.FIELD_PREFIX: 4095,
    Field.FIELD_SUFFIX: 4095,
    Field.FIELD_SHAPE: 255,
}
USUAL_ROWS = 1023
BY_TOKENS = (Field.FIELD_WORD, Field.FIELD_SHAPE)  # the others serve rare words, and so are counted by forms


class Spelled(NamedTuple):
    """An entry for each form."""

    keys: Array  # [form, field]
    sexes: Array
    initials: Array
    letters: Array
    lexemes: Array
    norms: Array

    @classmethod
    def of(cls, forms: Sequence[str], lexicon: Lexicon) -> "Spelled":
        return cls.of_tokens(Doc.from_sentences([forms]), lexicon)

    @classmethod
    def of_tokens(cls, doc: Doc, lexicon: Lexicon) -> "Spelled":
        spellings, tokens = spell(doc, lexicon), doc.token_array()
        return cls(*spellings, lexicon.lexeme_array()[tokens["lexeme"]], tokens["norm"])

    def compared(self) -> list[Array]:
        """The fields of `Words` from `norm` on."""
        lexemes, norms = self.lexemes, np.unique(self.norms, return_inverse=True)[1]
        lemmas = np.where(lexemes["noun_lemma"], lexemes["noun_lemma"], self.norms.astype(np.uint32))
        columns = norms, lemmas, self.initials, self.letters, lexemes["senses"], lexemes["hypernyms"]
        return [values.astype(np.int64) for values in columns]


class Vocabulary(NamedTuple):
    """Row f of the table is for the unlisted values of field f. The keys' rows follow, the words' first."""

    keys: Array
    word_rows: Array  # [word, field]: the rows that a listed word's row is summed with, once trained

    @property
    def n_rows(self) -> int:
        return N_FIELDS + len(self.keys)

    def rows(self, keys: Array) -> Array:
        found = KeyIndex(self.keys).rows(keys.ravel()).reshape(keys.shape)
        return np.where(found < 0, np.arange(N_FIELDS), found + N_FIELDS).astype(np.int32)

    @classmethod
    def choose(cls, spelled: Spelled, counts: Array) -> "Vocabulary":
        """The commonest values of each field."""
        chosen = []
        for field in map(Field, range(N_FIELDS)):
            _, forms, numbers = np.unique(spelled.keys[:, field], return_index=True, return_inverse=True)
            uses = np.bincount(numbers, counts if field in BY_TOKENS else None)
            chosen.append(forms[np.argsort(-uses, kind="stable")[: MOST_ROWS.get(field, USUAL_ROWS)]])
        listed = cls(
            np.concatenate([spelled.keys[forms, field] for field, forms in enumerate(chosen)]), np.empty(0)
        )
        return listed._replace(
            word_rows=listed.rows(spelled.keys[chosen[Field.FIELD_WORD]])[:, : Field.FIELD_SHAPE]
        )
