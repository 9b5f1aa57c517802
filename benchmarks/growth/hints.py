"""Rows for hints and markup."""

import random
from functools import partial
from itertools import pairwise

from benchmarks.growth.rows import add, finds, load, on
from benchmarks.growth.shapes import (
    annotated,
    many_entities,
    name,
    one_entity,
    prose,
    share_linked,
)
from fastcoref import Document


def hinted(document, check=None, **hints):
    return partial(load().resolve, document.text, **hints), check or finds(document)


def turns(n):
    document = annotated("{I|a#} lost {my|a#} way. ", n)
    return hinted(
        document, speakers=[(own[0][0], own[1][1], name(i)) for i, own in enumerate(document.clusters)]
    )


def cast(n, is_in_text):
    document = annotated("{N|a#} opened a shop, and {she|a#} sold it. ", n if is_in_text else 1)
    names = iter(
        [{f"Ab{round}": "male"} | dict.fromkeys(map(name, range(n)), "female") for round in range(3)]
    )
    return lambda: load().resolve(document.text, genders=next(names)), finds(document)


def joined(n, by):
    """n people, whom the hint makes one."""
    document = many_entities(n)
    sides = [name(i) if by == "names" else cluster[0] for i, cluster in enumerate(document.clusters)]
    random.Random(0).shuffle(sides)
    return hinted(document, lambda result: len(result.spans()[0]) >= n, must_link=list(pairwise(sides)))


def hung_on_a_chain(n):
    """n early names, each tied to a random place in one long chain of links."""
    early, late = annotated("{N|a#} left. ", n), one_entity(n)
    shift = len(early.text)
    places = [(start + shift, end + shift) for start, end in late.clusters[0][::3]]
    random.Random(0).shuffle(places)
    pairs = [(cluster[0], place) for cluster, place in zip(early.clusters, places, strict=True)]
    return hinted(Document(early.text + late.text), lambda own: len(own.spans()[0]) >= 2 * n, must_link=pairs)


def parted(n, by):
    document = annotated("{Anna|a} opened a shop, and {she|b} sold {it|c}. ", n)
    names, shes, its = document.clusters
    if by == "name":
        hints = {"cannot_link": [("Anna", she) for she in shes]}
    else:
        hints = {
            "must_link": list(pairwise(names)),
            "cannot_link": list(zip(names, shes + its, strict=False)),
        }
    return hinted(
        document, lambda own: share_linked(list(zip(names, shes, strict=True)), own.spans()) == 0, **hints
    )


@on([prose, one_entity], "mentions")
def _(shape, n):
    document = shape(n)
    return hinted(document, mentions=[span for cluster in document.clusters for span in cluster])


def ignoring(n):
    document = annotated("{Anna|a} sold {her|a} van {XX|b}. ", n)
    kept, ignored = document.clusters
    return hinted(Document(document.text, clusters=[kept]), ignore=ignored)


def open_voice(n):
    cues = f"00:00:01,000 --> 00:00:02,000\n<v{' ' * n}a.\n\n00:00:03,000 --> 00:00:04,000\n"
    return hinted(annotated("{Mrs. N|a} sold {her|a} van.", 1, cues))


add("ignore", "a span a sentence", ignoring)
add(
    "markup",
    "Markdown",
    lambda n: hinted(annotated("- {Anna|a} sold *{her|a}* van.\n", n), markup="markdown"),
)
add(
    "markup",
    "HTML",
    lambda n: hinted(annotated("<p>{Anna|a} sold <b>{her|a}</b> van.</p>", n), markup="html"),
)
add("markup", "a cue whose voice never ends", open_voice, 1000)
add("narrator", "one entity", lambda n: hinted(annotated("{I|a} lost {my|a} way. ", n), narrator="Ida"))
add("speakers", "a speaker a turn", turns)
add("genders", "a name a sentence", partial(cast, is_in_text=True))
add("genders", "names that the text lacks", partial(cast, is_in_text=False), 2000)
add("must_link", "a chain of names", partial(joined, by="names"))
add("must_link", "a chain of spans", partial(joined, by="spans"))
add("must_link", "many into one long cluster", hung_on_a_chain)
add("cannot_link", "one name against many spans", partial(parted, by="name"))
add("cannot_link", "with must_link", partial(parted, by="spans"))
