"""Chats about the subject of an article: its sentences are the answers, and the questions are generated.

They show that a question's pronoun usually means the topic, whatever else the last answer has named.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from fastcoref._core.mentions.candidates import Form
from fastcoref._document import Document, Span
from fastcoref._engine.model import Model
from fastcoref._mentions import Cluster
from fastcoref._reading.chats import chat_of
from fastcoref._resolution import Resolution
from fastcoref._resolver.request import Request
from fastcoref.training._encoder.chats import Dialogue
from fastcoref.training._generated.grammar import Rules, generate

N_QUESTIONS, MOST_TURNS = 20_000, 6
LONGEST_TITLE, SHORTEST_ANSWER, MOST_READ = 50, 30, 2500  # characters
ONLY_QUESTIONS = 0.3  # of the chats, as a search box sees them

Message = tuple[str, list[Span]]  # with its mentions of the topic
Questions = dict[tuple[str, Form], list[Message]]

_FORMS = {
    word: form
    for form, words in {
        Form.FORM_HE: "he him his",
        Form.FORM_SHE: "she her",
        Form.FORM_IT: "it its",
        Form.FORM_THEY: "they them their",
    }.items()
    for word in words.split()
}
_KINDS = {"person": "person", "place": "place", "organization": "body"}  # any other is a "thing"
_HOLE = "TOPIC"


def _drawn(rules: Rules, name: str, seed: int) -> Iterator[Document]:
    ordinary = {own: choices for own, choices in rules.items() if "*" not in own}
    return generate(ordinary | {"only*1": [f"<{name}>"]}, N_QUESTIONS // len(_KINDS), seed)


def _questions(rules: Rules, seed: int) -> Questions:
    found = defaultdict[tuple[str, Form], list[Message]](list)
    for kind in (*_KINDS.values(), "thing"):
        for question in _drawn(rules, f"of_a_{kind}", seed):
            text = question.text or ""
            for spans in question.clusters or ():
                if (form := _FORMS.get(text[slice(*spans[0])].lower())) is not None:
                    found[kind, form].append((text, spans))
    return found


def _form_of(topic: Cluster, kind: str) -> Form | None:
    used = Counter(_FORMS[word] for own in topic.mentions if (word := own.text.lower()) in _FORMS)
    return used.most_common(1)[0][0] if used else None if kind == "person" else Form.FORM_IT


def _answers(result: Resolution, topic: Cluster) -> Iterator[Message]:
    layout = result._layout
    for start, end in map(layout.to_characters, pairwise(layout.sentence_bounds.tolist()[1:])):
        if end - start >= SHORTEST_ANSWER and "\n" not in result.text[start:end]:
            inside = (own for own in topic.mentions if start <= own.start < end and own.kind == "pronoun")
            yield result.text[start:end], [(own.start - start, own.end - start) for own in inside]


def _dialogue(messages: list[tuple[str, Message]]) -> Dialogue:
    """The chat's text may keep only the opening of a message."""
    document, last = chat_of([{"role": role, "content": text} for role, (text, _) in messages])
    text, done, spans = document.text or "", 0, list[Span]()
    for _, (content, own) in messages:
        for start, end in own:
            if (place := text.find(content[:end], done)) >= 0:
                spans.append((place + start, place + end))
        done = max(done, text.find(content[:SHORTEST_ANSWER], done) + 1)
    return Dialogue(document, [(spans[0], own) for own in spans[1:]], last)


def chats_about(articles: Iterable[str], rules: Rules, model: Model, seed: int) -> Iterator[Dialogue]:
    """Of those texts that have a title, and open with it. The model tells which pronoun suits it."""
    chance, questions = random.Random(seed), _questions(rules, seed)
    openings = [own.text or "" for own in _drawn(rules, "topic_opening", seed) if _HOLE in (own.text or "")]
    for article in articles:
        title, _, body = article.partition("\n\n")
        name = title if body.startswith(title) else f"the {title}" if body.startswith(f"The {title}") else ""
        if not 0 < len(name) <= LONGEST_TITLE:
            continue
        result = Request(model, 0.0).resolve(Document(article[:MOST_READ]))
        topic = next((own for own in result.clusters if own.mentions[0].text == title), None)
        if (
            topic is None
            or (form := _form_of(topic, kind := _KINDS.get(topic.entity_type or "", "thing"))) is None
        ):
            continue
        before, _, after = chance.choice(openings).partition(_HOLE)
        messages = [("user", (before + name + after, [(len(before), len(before) + len(name))]))]
        answers = list(_answers(result, topic))[chance.randrange(3) :]
        has_answers, asked = chance.random() > ONLY_QUESTIONS, questions.get((kind, form))
        for answer in answers[: chance.randint(1, MOST_TURNS)] if asked else ():
            messages += [("assistant", answer)] * has_answers + [("user", chance.choice(asked or ()))]
        if len(messages) > 1:
            yield _dialogue(messages)
