"""Markdown, HTML, subtitles and transcripts, and what is made of their results."""

import random
import re

import numpy as np

from fastcoref import InputError
from fuzz._common import Choices, check_result, check_uses, loaded

LANGUAGES = ("markdown", "html", "subtitles", None)
SAMPLES = [
    "---\na: b\n---\n# Ann *Berg*\n\n> She said `it` &amp; [it](u) <b>is</b> ![x](u)[^1] $x$\n\n- [ ] her\n\n"
    "|a|b|\n|-|-|\n|it|é|\n\n```\nshe\n```\n<div>\nher\n</div>\n\n[it]\n\n[it]: http://a.b\n",
    "<!doctype html><title>t</title><h1>Ann</h1><p class='it'>She&#39;s <code>it</code>\r\n<br/>here<li>her"
    "<script>she</script><!-- it --><table><tr><td>it</table>",
    "WEBVTT\n\nNOTE x\n\n1\n00:00.000 --> 00:02.000\n<v.a Ann &amp; Bo>I <i>am</i> here</v>\n\n"
    "00:00:02,000 --> 00:00:03,000\n- BOB: You are.\n{\\an8}“It is,” said Ann.",
    "Ann Berg  0:03\nI am.\n\n[00:04] **Bob:** Ann, you are.\n<carla> we are\n"
    "12/03/24, 10:11 - Dan: my go-\nat\n"
    "> co\xadme e\u0301 ﬁ\r\r\n\n3\n\fand\\n\\nThe Rail Safety Board (RSB) met. RSB left.",
]
# Random bytes seldom make markup, so one reading takes each byte for one of these.
PIECES = list(dict.fromkeys(re.findall(r"<[^<>]*>|[\w:.,]+ ?|\n+|[^\w\n]{1,3}", "".join(SAMPLES))))


def check(data: bytes) -> None:
    choices = Choices(data)
    language, in_pieces, ignores = choices.pick(LANGUAGES), choices.below(2), not choices.below(8)
    rest = choices.rest
    text = (
        "".join(PIECES[own % len(PIECES)] for own in rest)
        if in_pieces
        else rest.decode(errors="surrogateescape")
    )
    ignore = [(len(text) // 3, len(text) // 2 + 1)] if ignores and text else None
    try:
        result = loaded("ontogum-small", "joint").resolve(text, markup=language, ignore=ignore)
    except InputError as error:
        assert "nests" in str(error)
        return
    starts, ends = result._layout.token_starts, result._layout.token_ends
    assert (np.diff(starts) >= 0).all() and (np.diff(ends) >= 0).all()
    assert ((starts >= 0) & (starts <= ends) & (ends <= len(text))).all()
    check_result(result)
    check_uses(result)


def seeds() -> list[bytes]:
    chance = random.Random(0)
    written = [bytes([number, 0, 1]) + own.encode() for number in range(len(LANGUAGES)) for own in SAMPLES]
    return [*written, *(bytes([chance.randrange(4), 1]) + chance.randbytes(40) for _ in range(30))]
