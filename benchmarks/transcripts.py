"""CoNLL F1 on GUM's dev dialogues, written out as raw text with and without their speakers' labels."""

import argparse
import re
import sys
from itertools import accumulate
from pathlib import Path

from tables import print_table

import fastcoref
from fastcoref import Document
from fastcoref._answers.renaming.targets import SMALL_WORDS
from fastcoref._core.marks.aliases import core_of

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from rebuild_models import gum_files


def written_out(document: Document, *, labels: bool, hint: bool = False) -> Document:
    """A line for each turn. The key's spans move with their words."""
    plain, places = document._written(flatten=True)
    firsts = list(accumulate(map(len, document.sentences or ()), initial=0))
    speakers = [name or "Narrator" for name in document.hints["speakers"]]
    text, moved, turns = "", [], []
    for number, speaker in enumerate(speakers):
        if number and speaker == speakers[number - 1]:
            text += " "
        else:
            text += "\n" * bool(number) + (f"{speaker.upper().replace('#', '')}: " if labels else "")
        own = places[firsts[number] : firsts[number + 1]]
        shift = len(text) - own[0][0]
        moved += [(start + shift, end + shift) for start, end in own]
        text += plain[own[0][0] : own[-1][1]]
        turns.append((own[0][0] + shift, len(text), speaker))
    clusters = [
        [(moved[start][0], moved[end - 1][1]) for start, end in own] for own in document.clusters or ()
    ]
    return Document(text, id=document.id, clusters=clusters, hints={"speakers": turns} if hint else {})


def renaming(result: fastcoref.Resolution) -> tuple[int, int, int]:
    """For every speaker and every named person."""
    people = [own for own in result.clusters if own.name and own.entity_type == "person"]
    names = {
        *(own.speaker for own in result.quotations if own.speaker),
        *(name for own in people for name in own.aliases),
    }
    words = {
        word for name in names for word in core_of(name) if len(word) > 1 and word.isalpha()
    } - SMALL_WORDS
    text, leftovers = result.rename(dict.fromkeys([*people, *sorted(names)], "P1"))
    before, after = (
        [own.span() for own in re.finditer(r"[^\W\d_]+", t) if own[0].lower() in words]
        for t in (result.text, text)
    )
    return len(before), len(leftovers), len(set(after) - set(leftovers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    documents = [
        own for path in gum_files(parser.parse_args().data, "dev", "ontogum") for own in fastcoref.read(path)
    ]
    dialogues = [own for own in documents if len(set(own.hints.get("speakers") or ()) - {None}) > 1]
    conversations = [own for own in dialogues if "conversation" in (own.id or "")]
    resolver = fastcoref.load()

    def conll(chosen: list[Document], **form: bool) -> float:
        key = [written_out(document, **form) for document in chosen]
        return float(fastcoref.score(key, resolver.resolve_many(key))["conll"])

    forms = {
        "No speakers": {"labels": False},
        "Labels in the text": {"labels": True},
        "The `speakers` hint": {"labels": False, "hint": True},
    }
    print_table(
        "CoNLL F1",
        f"Input | {len(conversations)} conversations | All {len(dialogues)} documents with several speakers",
        ([name, conll(conversations, **form), conll(dialogues, **form)] for name, form in forms.items()),
    )
    counts = [renaming(resolver.resolve(written_out(own, labels=True))) for own in dialogues]
    print_table(
        "Words of people's names",
        "Before `rename` | In `leftovers` | Missed",
        [map(sum, zip(*counts, strict=True))],
    )


if __name__ == "__main__":
    main()
