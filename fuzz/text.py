"""The tokenizer, and each method of the resolver, on any string."""

import random
import re

from fastcoref._engine.model import METHODS
from fastcoref._reading.spelling import plain_text
from fastcoref._store.model_file import SHIPPED_MODELS
from fuzz._common import STORY, Choices, check_result, check_uses, loaded

# Random bytes seldom spell a word, so one reading takes each byte for one of these.
PIECES = [
    *(word + " " for word in dict.fromkeys(re.findall(r"[\w']+", STORY))),
    *(f"{word} " for word in ["you", "we", "my", "they", "its", "this", "of", "or", "is", "Mrs.", "Inc."]),
    *(f"{mark} " for mark in ".,;:?!"),
    *"\"'“”‘’()[]-—_/@#&.\n\t\0\xa0\xad\u0301\u200b\u200d\u2028\ufeff\ud800\udfffİßǅ他😀\U0010ffff",
    *("'s ", "n't ", "\r\n\r\n", "...", "http://", "www.", "U.S.", "A" * 70, "the friend of ", "JOHN: "),
]
INVISIBLE = re.compile(r"[\s\0-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
READINGS = ("utf-8", "latin-1", "utf-16-le", "pieces")
REPEATS = (1,) * 13 + (2, 10, 200)
MAX_CHARACTERS = 6000


def _text(data: bytes, reading: str) -> str:
    if reading == "pieces":
        return "".join(PIECES[byte % len(PIECES)] for byte in data)
    if reading == "utf-16-le":
        return data[: len(data) // 2 * 2].decode(reading, "surrogatepass")
    return data.decode(reading, "surrogateescape")


def check(data: bytes) -> None:
    choices = Choices(data)
    resolver = loaded(choices.pick(SHIPPED_MODELS), choices.pick(list(METHODS)))
    reading, repeats, n_speakers = choices.pick(READINGS), choices.pick(REPEATS), choices.below(4)
    text = (_text(choices.rest, reading) * repeats)[:MAX_CHARACTERS]

    result = resolver.resolve(text)
    assert result.text == text
    assert all(result.tokens)
    assert INVISIBLE.sub("", "".join(result._layout.words())) == INVISIBLE.sub(
        "", plain_text(result._layout.as_read.text)
    )
    check_result(result)
    if choices.rest[-1:] < b"@":  # for a quarter of the inputs, since it is slow
        check_uses(result)

    if n_speakers:
        sentences = [[word for word in line.split(" ") if word] for line in text.split("\n")]
        speakers = [("Mary", "John", None)[number % n_speakers] for number in range(len(sentences))]
        result = resolver.resolve_tokens(sentences, speakers=speakers)
        assert result.sentences == sentences
        check_result(result)


def seeds() -> list[bytes]:
    chance = random.Random(0)
    contents = [STORY.encode(), chance.randbytes(40), STORY[:60].encode("utf-16-le"), chance.randbytes(80)]
    return [
        bytes([chance.randrange(2), method, reading, chance.randrange(14), chance.randrange(4)]) + content
        for method in range(len(METHODS))
        for reading, content in enumerate(contents)
    ]
