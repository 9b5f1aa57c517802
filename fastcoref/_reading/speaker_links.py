"""In `must_link` and `cannot_link`, a speaker's label stands for that speaker's "I"."""

import numpy as np

from fastcoref._core.base.doc import Doc, norm_hash
from fastcoref._core.text.quotations import quotation_numbers
from fastcoref._layout import NO_SPEAKER, Layout
from fastcoref._reading.link_hints import Referent

Pairs = list[tuple[Referent, Referent]]

_FIRST_PERSON = np.array(list(map(norm_hash, ["i", "me", "my", "myself"])), np.uint64)


def with_speakers(must: Pairs, cannot: Pairs, doc: Doc, layout: Layout) -> tuple[Pairs, Pairs]:
    """Speakers who must link become one for the kernels, whose rules would keep them apart."""
    voices = np.asarray(layout.token_speakers)
    numbers = {str(name).casefold(): number for number, name in enumerate(layout.speakers)}
    in_label = np.zeros(len(voices), np.bool_)
    for span in layout.labels:
        in_label[slice(*span)] = True
    says_i = np.isin(doc.token_array()["norm"], _FIRST_PERSON) & ~in_label

    def speaker_of(own: Referent) -> int | None:
        if isinstance(own.given, str):
            return numbers.get(own.given.casefold())
        return int(voices[own.places[0][0]]) if in_label[own.places[0][0]] else None

    def voiced(own: Referent) -> Referent:
        places = [place for place in own.places if not in_label[place[0]]]
        if (speaker := speaker_of(own)) is None:
            return own._replace(places=tuple(places))
        # The first is enough, since a rule joins the rest. One in a quotation would be somebody else's.
        firsts = np.flatnonzero(says_i & (voices == speaker) & ~quoted)[:1].tolist()
        return Referent(str(layout.speakers[speaker]), (*places, *((own, own + 1) for own in firsts)))

    quoted = quotation_numbers(doc) > 0
    merged = np.array([*range(len(layout.speakers)), NO_SPEAKER])  # NO_SPEAKER indexes the last
    for pair in must:
        one, other = map(speaker_of, pair)
        if one is not None and other is not None:
            merged[merged == merged[other]] = merged[one]
    doc.set_speakers(merged[voices])
    referents = {own.given: own for pair in (*must, *cannot) for own in pair}
    referents = {given: voiced(own) for given, own in referents.items()}
    referents |= {own.given: own for own in referents.values()}
    tied = {speaker for pair in must for speaker in map(speaker_of, pair) if speaker is not None}
    must, cannot = ([(referents[a.given], referents[b.given]) for a, b in own] for own in (must, cannot))
    voices_of = [voiced(Referent(str(name), ())) for name in layout.speakers] if tied else []
    cannot += [
        (referents.get(voices_of[one].given, voices_of[one]), referents.get(own.given, own))
        for one in sorted(tied)
        for other, own in enumerate(voices_of)
        if merged[one] != merged[other] and own.places
    ]
    return must, cannot
