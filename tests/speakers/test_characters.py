"""The rules that hold a story's characters and a contract's parties together."""

import pytest

import fastcoref
from fastcoref._store.model_file import read_model, write_model


def owners(result, *phrases):
    """The cluster of the last mention that opens with each phrase."""
    starts = {own.start: number for number, cluster in enumerate(result.clusters) for own in cluster.mentions}
    return [starts.get(result.text.rindex(phrase), phrase) for phrase in phrases]


def scenes(*lines):
    return "\n\nThe rain fell. The roads were bad.\n\n".join(lines)


@pytest.mark.parametrize(
    ("definition", "party"),
    [
        ('Tolland Mills, Inc., an Ohio corporation (the "Buyer"),', "Tolland Mills"),
        ("Ida Quist of 4 Quay Road, Leeds (hereinafter referred to as the “Buyer”)", "Ida Quist"),
        ("Ida Quist (“Buyer”)", "Ida Quist"),
        ('Ida Quist, hereinafter called "the Buyer",', "Ida Quist"),
        ("Ida Quist (the Buyer)", "Ida Quist"),
    ],
)
def test_a_defined_term_is_its_party(resolver, definition, party):
    text = f'This is agreed between {definition} and Bo Lind (the "Sales Agent"). '
    result = resolver.resolve(text + "The Sales Agent shall deliver. The Buyer shall pay.")
    names = [result.clusters[own].name for own in owners(result, "The Buyer", "The Sales Agent")]
    assert names == [party, "Bo Lind"]


def test_a_bare_surname_is_the_one_who_has_it_with_a_title(resolver):
    lines = ["Mr. Pell rode in.", "Miss Pell sang.", "Pell lost his hat, and he swore."]
    bare, mister, miss = owners(resolver.resolve(scenes(*lines * 5)), "Pell lost", "Mr. Pell", "Miss Pell")
    assert bare == mister != miss


@pytest.mark.parametrize(
    ("name", "pronoun"), [("Mary Lewis", "she"), ("Susan Harrison", "she"), ("Tom Ashley", "he")]
)
def test_a_surname_may_be_a_first_name_of_the_other_sex(resolver, name, pronoun):
    surname = name.split()[-1]
    [cluster] = resolver.resolve(f"{name} is a painter. {surname} said that {pronoun} would stay.").clusters
    assert [own.text for own in cluster.mentions] == [name, surname, pronoun]


def test_a_nickname_that_somebody_has_with_a_title_is_hers(resolver):
    lines = ["Sarah sang.", *["Aunt Sally rode in.", "Aunt Sally baked.", "“Go home, Sally,” said Tom."] * 5]
    bare, aunt, other = owners(
        resolver.resolve(scenes(*lines, "Sarah left.")), "Sally,", "Aunt Sally", "Sarah"
    )
    assert bare == aunt != other


@pytest.mark.parametrize(
    ("words", "pronoun"),
    [
        ("It was done by a runaway sailor named Jim. He left.", "He left"),
        ("We hired a cook called Jim, and he stayed.", "he stayed"),
    ],
)
def test_somebody_named_in_a_description_is_that_name(resolver, words, pronoun):
    text = "Jim came in, and he sat down.\n\n" + "Rain fell all day. " * 100 + words
    assert len(set(owners(resolver.resolve(text), "Jim came", pronoun))) == 1


@pytest.mark.parametrize(("order", "n_people"), [(1, 2), (-1, 1)])
def test_a_name_that_grows_is_a_relatives(resolver, order, n_people):
    first, second = ["Mr. Ashby", "Mr. John Ashby"][::order]
    text = f"{first} came in, and he sat down. {second} was tired. {first} spoke. {second} slept."
    assert len(set(owners(resolver.resolve(text), first, second))) == n_people


def test_his_wife_is_not_the_nearest_name(resolver):
    lines = [
        "Mr. Pell put down his paper. “I am tired,” said his wife.",
        "“Sit still, Kitty,” she cried.",
        "Mrs. Pell sighed.",
        *["Kitty coughed."] * 4,
    ]
    assert [own.speaker for own in resolver.resolve("\n\n".join(lines)).quotations] == ["Mrs. Pell"] * 2


def test_a_books_his_wife_is_its_mrs(resolver, data):
    text = fastcoref.read_text(data / "litbank" / "original" / "1342_pride_and_prejudice.txt")
    first_chapter = [own for own in resolver.resolve(text).quotations if own.end < text.index("Chapter 2")]
    assert {own.speaker for own in first_chapter} == {"Mr. Bennet", "Mrs. Bennet"}


def test_a_narrators_aunt_is_one_person(resolver):
    others = [f"Mr. Orr met his aunt at {hour}, and she smiled." for hour in range(30)]
    result = resolver.resolve(
        scenes("My aunt came, and she sat down.", *others, "So my aunt left, and she wept.")
    )
    first, last, other = owners(result, "My aunt", "my aunt", "his aunt")
    assert first == last != other


def test_a_speakers_we_is_not_that_speaker(resolver):
    result = resolver.resolve("“We will win,” said Traddles. “We are ready, and I know it.”")
    assert [[own.text for own in cluster.mentions] for cluster in result.clusters] == [
        ["We", "We"],
        ["Traddles", "I"],
        ["are", "it"],  # OntoNotes links an "it" to the verb of its clause
    ]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Hi, this is Priya from sales. I will start.", "Priya"),
        ("Hi, it's Olga. I will start.", "Olga"),
        ("Olga here. I will start.", "Olga"),
        ("This is Tom. He is new, so I will start.", "Speaker 2"),
    ],
)
def test_a_numbered_speaker_gives_a_name(resolver, words, name):
    result = resolver.resolve(f"Speaker 1: Who are you?\nSpeaker 2: {words}\nSpeaker 1: Good.")
    assert result.quotations[1].cluster.name == name


def test_a_speech_resumes_over_paragraphs(resolver):
    result = resolver.resolve("“Now,” Ida began, “let me think.\n\n“It was long ago.”")
    assert (result.quotations[-1].text[:7], result.quotations[-1].speaker) == ("“let me", "Ida")


def test_each_of_a_run_of_new_names_owns_her_own(resolver):
    names = ["Mrs. Kelder", "Mrs. Kolmer", "Mrs. Kinsey", "Mrs. Karney", "Mrs. Kessel", "Mrs. Kovach"]
    result = resolver.resolve("".join(f"{name} sold her van. " for name in names))
    found = [[own.text for own in cluster.mentions] for cluster in result.clusters if cluster.name]
    assert found == [[name, "her"] for name in names]


def test_a_listener_or_a_job_does_not_speak(tmp_path):
    arrays, metadata = read_model("ontogum")
    write_model(tmp_path / "cues", arrays, metadata | {"rules": metadata["rules"] | {"cues": True}})
    speakers = {
        "Ida shouted to Tom. “The boat is loose.” Tom ran.": "Ida",
        "Mary looked at Tom. “It is late,” he said.": "Tom",
        "A word from Ida Quist, Senior Engineer.\n\n“The bridge will hold.”": "Ida Quist",
    }
    resolver = fastcoref.load(tmp_path / "cues")
    assert {text: resolver.resolve(text).quotations[0].speaker for text in speakers} == speakers
    assert resolver.resolve("“May I sit?” “I hope so,” said Mary.").quotations[0].speaker is None
