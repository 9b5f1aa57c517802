"""Speakers are entities, in every layout of a transcript."""

import random

import pytest

from fastcoref import Resolution

LAYOUTS = {
    "capitals": "{upper}: {words}\n",
    "time after": "{name} (00:0{n}): {words}\n",
    "time before": "[00:00:0{n}] {name}: {words}\r\n",
    "own line": "{name} Berg{n_letters}  0:0{n}\n{words}\n\n",
    "line and clock": "{name} [10:1{n} AM]\n{words}\n",
    "name alone": "{upper}\n{words}\n\n",
    "bold": "**{name}:** {words}\n\n",
    "bold name": "**{name}**: {words}\n\n",
    "chat": "[10:1{n}] <{lower}> {words}\n",
    "phone": "12/03/2024, 10:1{n} - {name}: {words}\n",
    "srt": "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{upper}: {words}\n\n",
    "vtt": "00:0{n}.000 --> 00:0{n}.900\n<v {name}>{words}</v>\n\n",
}


def written(layout, turns):
    spelled = (
        LAYOUTS[layout].format(
            name=name, upper=name.upper(), lower=name.lower(), n=n, n_letters=name.lower(), words=words
        )
        for n, (name, words) in enumerate(turns, 1)
    )
    return "WEBVTT\n\n" * (layout == "vtt") + "".join(spelled)


def named(result):
    return [((own.name or "").lower().split()[:1], [m.text for m in own.mentions]) for own in result.clusters]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_speaker_is_joined_to_their_name(resolver, layout):
    turns = [("Anna", "I am ready."), ("Bob", "Anna, can you pay?"), ("Anna", "I will pay.")]
    result = resolver.resolve(written(layout, turns))
    assert named(result) == [(["anna"], ["I", "Anna", "you", "I"])]
    assert [(own.speaker.split()[0].title(), own.text) for own in result.quotations] == turns
    assert [own.cluster for own in result.quotations] == [result.clusters[0], None, result.clusters[0]]
    assert (
        "Anna" not in (renamed := result.rename({result.clusters[0]: "P1"})).text.title()
        and not renamed.leftovers
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_you_is_whoever_is_called_and_one_i_is_attributed(resolver, layout):
    turns = [("Anna", "Bob, you pay."), ("Carla", "I will write."), ("Anna", "Good.")]
    assert named(resolver.resolve(written(layout, turns))) == [(["bob"], ["Bob", "you"]), (["carla"], ["I"])]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_cluster_holds_two_speakers_i_and_you_is_never_the_speaker(resolver, layout):
    chance, names = random.Random(layout), ["Anna", "Bob", "Carla"]
    lines = [
        "I lost my key.",
        "Can you help me?",
        "{}, you know I will.",
        "I told {} that you agree.",
        "We won.",
    ]
    for _ in range(5):
        speakers = [*names, *chance.choices(names, k=6)]
        turns = [(name, chance.choice(lines).format(chance.choice(names))) for name in speakers]
        result = resolver.resolve(written(layout, [("Anna", "I am here."), *turns[1:]]))
        assert len(result.quotations) == len(turns)
        for cluster in result.clusters:
            firsts, seconds = (
                {own.speaker for own in cluster.mentions if own.text in words}
                for words in (("I", "my", "me"), ("you",))
            )
            assert len(firsts) <= 1 and not firsts & seconds


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("usual", "odd"), [(" ", "\xa0"), ("\n", "\r")])
def test_odd_spaces_and_line_ends_change_no_turn(resolver, layout, usual, odd):
    text = written(layout, [("Anna", "I am ready."), ("Bob", "Can you pay?"), ("Anna", "I will pay.")])
    plain, changed = (
        [(own.speaker, own.start, own.end) for own in resolver.resolve(each).quotations]
        for each in (text, text.replace(usual, odd))
    )
    assert changed == plain


def test_two_companies_keep_their_own_we(resolver):
    result = resolver.resolve(
        "ACME: We make anvils. Our prices are low.\nGLOBEX: We make rockets. Our staff is large."
    )
    assert [{own.speaker for own in cluster.mentions} for cluster in result.clusters] == [
        {"ACME"},
        {"GLOBEX"},
    ]


def test_a_hint_joins_and_names_as_a_label_does(resolver):
    result = resolver.resolve_tokens(
        [["I", "left", "."], ["Ann", "is", "right", "."]], speakers=["Ann Lee", "Bo"]
    )
    assert [(own.name, len(own.mentions)) for own in result.clusters] == [("Ann Lee", 2)]


def test_must_link_takes_labels(resolver):
    text = "SPEAKER 1: I agree.\nSPEAKER 2: Anna Berg wrote it. I like it.\nSPEAKER 3: I said so."
    result = resolver.resolve(text, must_link=[("SPEAKER 1", "Anna Berg"), ("SPEAKER 1", "SPEAKER 3")])
    voices = {
        own.name: [m.speaker for m in own.mentions if m.text == "I"] for own in result.clusters if own.name
    }
    assert voices == {"Anna Berg": ["SPEAKER 1", "SPEAKER 3"], "SPEAKER 2": ["SPEAKER 2"]}


def test_an_interview_gives_the_full_name_once(resolver):
    result = resolver.resolve("Ann Berg: I paint.\nTom Lind: Why?\nBerg: I must.\nLind: I see.")
    assert [own.speaker for own in result.quotations] == ["Ann Berg", "Tom Lind"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "History\nI came first.\n\nClimate\nIt rains.\n\nSports\nWe won.",
        "<b> I am bold\n<i> I am slanted\n",
        "title: Tides\nauthor: Anon\nyear: 1999",
        "PATIENT: Anna Berg\nHISTORY: She fell on Monday.\nPLAN: I will see her in a week.",
        "PATIENT: Tom Reed\nHPI: He coughs.\nROS: Negative.\nASSESSMENT: I suspect asthma.",
        "SUBJECTIVE: I feel ill.\nPLAN: I will call.\nSUBJECTIVE: I feel well.\nPLAN: I will wait.",
        "WARNING: You must unplug the pump.\nNOTE: You can call me.\n" * 3,
        "From: Ann Lee\nTo: Bo Lind\nSubject: My keys\nDate: Friday",
        "10:01:02 INFO: We started.\n10:01:03 ERROR: It failed.\n10:01:04 INFO: It ended.",
        "From: Ann\nTo: Bo\nSubject: Keys\n\nI sent them.\n\nFrom: Bo\nTo: Ann\nSubject: Keys\n\nI know.",
        "10:01:02 INFO: started\n10:01:03 DEBUG: warm\n10:01:04 INFO: ready\n10:01:05 DEBUG: idle",
        "Pros: I like the screen.\nCons: I hate the keys.\nPros: It is light.\nCons: It is slow.",
        "Monday: I ran.\nTuesday: I rested.\nMonday: I swam.\nTuesday: I cycled.",
        "Liverpool: I went in May.\nLeeds: I have never been.\nYork: It is pretty.",
        "News\n\nFood\n\nJuly 2015\n\nI cooked for you.\n\nNews\n\nFood\n\nJuly 2015\n\nWe ate.",
        "(a) I will pay.\n(b) You will sign.\n(a) I will go.\n(b) You will stay.",
        "[Verse]\nI love you\n[Bridge]\nYou love me\n[Verse]\nI left\n[Bridge]\nYou stayed",
        "Oh .\nI see .\nHmm .\nYou win .\nOh .\nI lost .\nHmm .\nI go .\n",
        "Which do you like?\nA. I like tea.\nB. I like milk.",
    ],
)
def test_headings_and_tags_are_no_speakers(resolver, text):
    assert resolver.resolve(text).quotations == []


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ("[{name}] 14:02:1{n}\r\n{words}\r\n\r\n", ("Ida Quist", "Facilitator")),
        ("16:20:0{n}\t From  {name} : {words}\n", ("Ida Quist", "bo")),
        ("16:20:0{n} From {name} to Bo Lind(Direct Message):\n\t{words}\n", ("Ida Quist", "Tom")),
        ("16:20:0{n}\t{name}:\t{words}\n", ("Ida's iPad", "Room 4 | Sales")),
        ("{name} (she/her): {words}\n", ("Quist, Ida", "bo lind")),
        ("[{name}]: {words}\n", ("SPEAKER_00", "SPEAKER_01")),
        ("({name}) {words}\n", ("speaker 0", "speaker 1")),
        ("[00:00:0{n}.000 --> 00:00:0{n}.900]  [{name}] {words}\n", ("SPEAKER_00", "SPEAKER_01")),
        ("[{n}.00s -> {n}.90s] {name}: {words}\n", ("spk_0", "spk_1")),
        ("14/5/25 7:1{n} p. m. - ~\u202f{name} 🌷: {words}\n", ("+44 7700 900461", "Ida - Choir")),
        (
            "\u200e[14.05.25, 09:11:0{n}] {name}: {words}\nOPTION: Monday (1 vote)\n",
            ("+1 (555) 010-4477", "Mum"),
        ),
        ("Jan 5, 2024 at 9:1{n} AM - {name}: {words}\n", ("Ida", "Bo")),
        ("{name} — Today at 9:1{n} PM\n{words}\n", ("ida_q", "Bo")),
        ("{name}\n00:00:0{n}\n{words}\nSo\nwe go.\nAnd\nI stay.\n", ("Ida Quist", "Bo Lind")),
        ("{name} -- Chief Financial Officer\n\n{words}\n\n", ("Ida Quist", "Bo Lind")),
        ("{name} [{n}.0 - {n}.9]: {words}\n", ("SPEAKER_00", "SPEAKER_01")),
        ("{n}\n00:00:0{n},000 --> 00:00:0{n},900\n[{name}]: {words}\n\n", ("SPEAKER_00", "SPEAKER_01")),
        ("{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name} (he/him): {words}\n\n", ("Quist, Ida", "bo lind")),
        ("{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name}: {words}\n\n", ("+44 7700 900123", "bo | web team")),
        ("[{name}] 09:0{n}:11\n{words}\n\n", ("ida's iPad", "Bo Lind")),
        ("{name}. {words}\n", "QA"),
        (" 1{n}     {name}    {words}\n", "QA"),
        ("{name}: {words}\n", ("BUSH", "STONE")),
        ("{name}: {words} Can you?\n", ("Sales", "Billing")),
    ],
)
def test_any_opening_that_recurs_is_read(resolver, layout, names):
    turns = list(
        zip([*names, *names], ["I am ready.", "I can pay.", "I will go.", "I must stay."], strict=True)
    )
    text = "".join(layout.format(name=name, words=words, n=n) for n, (name, words) in enumerate(turns))
    found = resolver.resolve(text).quotations
    assert [(own.speaker, own.text[: own.text.index(".") + 1]) for own in found] == turns


@pytest.mark.parametrize("label", ["{} -- Chief Executive", "[{}]"])
def test_people_in_marks_need_speak_only_once(resolver, label):
    text = f"{label.format('Mara Lind')}\nI am glad.\n{label.format('Tom Abbot')}\nCan you say more?\n"
    assert [own.speaker for own in resolver.resolve(text).quotations] == ["Mara Lind", "Tom Abbot"]


def test_a_story_is_no_transcript(resolver):
    story = "Jim says:\n\n“I am cold.”\n\nI says:\n\n“You are wet.”\n\n" * 3
    essay = ("First: I saw it. " + "The sea was calm. " * 100 + "\n\nSecond: I left it.\n\n") * 2
    for text in (story, essay):
        assert resolver.resolve(text)._layout.speakers == ()


def test_people_who_take_turns_need_not_say_i(resolver):
    result = resolver.resolve(
        "Speaker A: Hello.\nSpeaker B: Good day.\nSpeaker A: It rains.\nSpeaker B: It does."
    )
    assert [own.speaker for own in result.quotations] == ["Speaker A", "Speaker B"] * 2


def test_the_fields_above_a_transcript_do_not_speak(resolver):
    result = resolver.resolve(
        "Date: Friday\nLocation: Oslo\n\nIda: I paint.\nBo: Why?\nIda: I must.\nBo: I see."
    )
    assert [own.speaker for own in result.quotations] == ["Ida", "Bo"] * 2


def test_a_record_keeps_the_turns(resolver):
    record = resolver.resolve(written("vtt", [("Anna", "I am ready."), ("Bob", "So am I.")])).to_dict(
        details=True
    )
    assert [(own["speaker"], own["cluster"]) for own in record["quotations"]] == [("Anna", 0), ("Bob", 1)]
    assert Resolution.from_dict(record).to_dict(details=True) == record
