"""A chat's last message is rewritten to stand alone."""

import pickle
from itertools import product

import pytest

import fastcoref
from fastcoref._reading.chats import chat_of

QUESTION = "Where did she study?"


def chat(*contents):
    roles = ("user", "assistant")
    return [{"role": roles[number % 2], "content": own} for number, own in enumerate(contents)]


CURIE = chat("Who was Marie Curie?", "Marie Curie was a physicist.", QUESTION)


def test_the_offsets_index_the_last_message(resolver):
    passage = resolver.follow_up(CURIE)
    assert (passage.start, passage.end, passage.text) == (0, len(QUESTION), QUESTION)
    assert passage.resolved_text == passage.plain_text == "Where did Marie Curie study?"
    [made] = pickle.loads(pickle.dumps(passage)).replacements
    assert QUESTION[made.mention.start : made.mention.end] == made.mention.text == "she"
    assert passage.resolved_text[made.new_start : made.new_end] == made.source.text == "Marie Curie"
    assert [own.name for own in passage.clusters] == ["Marie Curie"]


def test_a_doubtful_name_is_offered(resolver):
    passage = resolver.follow_up(CURIE, min_confidence=1)
    assert (passage.resolved_text, list(passage.names)) == (QUESTION, ["Marie Curie"])
    assert [(own.start, own.text) for own in passage.unresolved] == [(10, "she")]


@pytest.mark.parametrize(
    "messages",
    [
        [{"role": "system", "content": "You are Ada Lind, and she is helpful."}, *CURIE],
        [{"role": own["role"], "content": [{"type": "text", "text": own["content"]}]} for own in CURIE],
        [{"role": own["role"], "content": [{"type": "input_text", "text": own["content"]}]} for own in CURIE],
        [
            {"role": role, "parts": [{"text": own["content"]}]}
            for role, own in zip(["user", "model", "user"], CURIE, strict=True)
        ],
        [
            CURIE[0],
            {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": {"name": "find"}}]},
            {"role": "tool", "tool_call_id": "1", "content": "Ada Lind, Eva Holt"},
            {"type": "function_call", "name": "find", "arguments": "{}"},
            {
                "role": "assistant",
                "content": [{"type": "thinking", "thinking": "Ada Lind?"}, {"type": "tool_use", "id": "2"}],
            },
            {"role": "user", "content": [{"type": "tool_result", "content": "Ada Lind"}]},
            {"role": "assistant", "content": "**Marie Curie** was a [physicist](/wiki/Physicist)."},
            {
                "role": "user",
                "content": [
                    {"type": "image_url", "image_url": {"url": "x"}},
                    {"type": "text", "text": QUESTION},
                ],
            },
        ],
    ],
)
def test_each_shape_of_message_reads_as_the_plain_one(messages):
    assert chat_of(messages) == chat_of(CURIE)


def test_only_a_bounded_stretch_of_the_history_is_read():
    turn = ["Tell me more about the weather. " * 40, "It rained all day. " * 400]
    short, long = (chat_of(chat(*turn * n, QUESTION)).document.text for n in (50, 5000))
    assert short == long and len(long) < 4000


def test_a_first_message_comes_back_as_it_is(resolver):
    assert resolver.follow_up(chat(f"  {QUESTION}\n")).resolved_text == f"  {QUESTION}\n"


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ("Who was she?", "list of dictionaries"),
        (["Who was she?"], "must be a dictionary"),
        ([], "no text"),
        ([{"role": "tool", "content": "5"}], "no text"),
        ([{"role": "usr", "content": "Hi"}], "no role 'usr'"),
        ([{"role": "user", "content": 5}], "string"),
    ],
)
def test_what_is_no_chat_is_refused(resolver, messages, cause):
    with pytest.raises(fastcoref.InputError, match=cause):
        resolver.follow_up(messages)


THINGS = [
    (
        "Kestrel X4",
        "Is the Kestrel X4 any good?",
        "Reviewers in Germany like the battery and the screen.",
        "its",
        "it",
    ),
    (
        "PostgreSQL",
        "What is PostgreSQL?",
        "PostgreSQL is an open database that began at Berkeley.",
        "its",
        "it",
    ),
    (
        "Lisbon",
        "I am thinking of a trip to Lisbon.",
        "Spring is a good season, and flights from London are cheap.",
        "its",
        "it",
    ),
    ("Halvorn", "What does Halvorn make?", "Halvorn makes pumps and valves for ships.", "their", "they"),
    ("Radiohead", "Tell me about Radiohead.", "Radiohead are a rock band from Oxfordshire.", "their", "they"),
]
QUESTIONS = ["What about {0} history?", "What is {0} biggest weakness?", "How did {1} become popular?"]


def test_questions_about_things(resolver):
    named = [
        name in resolver.follow_up(chat(opening, answer, question.format(*pronouns))).resolved_text
        for (name, opening, answer, *pronouns), question in product(THINGS, QUESTIONS)
    ]
    assert sum(named) >= 0.75 * len(named)


@pytest.mark.parametrize(
    ("thing", "answer"),
    [
        ("Bitcoin", "Bitcoin is a cryptocurrency created by Satoshi Nakamoto."),
        ("Tesla", "Tesla was founded by Martin Eberhard."),
    ],
)
def test_he_never_becomes_a_company_or_an_idea(resolver, thing, answer):
    passage = resolver.follow_up(chat(f"Tell me about {thing}.", answer, "What does he do now?"))
    assert thing not in passage.resolved_text
