"""Building, opening and scanning gazetteers."""

import gzip
import itertools
import lzma

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tagged import SINGULARS, tagged

from fastcoref._core.marks.gazetteer import marked_titles
from fastcoref._core.marks.gazetteer_builder import TableBuilder
from fastcoref._store.gazetteer import HEADER_BYTES, MAGIC, Gazetteer, build_gazetteer, open_gazetteer
from fastcoref.cli import main
from fastcoref.errors import InputError, ModelError, UsageError
from fastcoref.training._front_end.titles import compact_titles


def table(titles):
    builder = TableBuilder()
    builder.add_lines("\n".join(titles))
    return builder.table()


def gazetteer(*titles):
    return Gazetteer.from_arrays({"slots": table(titles)})


def matches(titles, *sentences):
    text = tagged(*sentences)
    gazetteer(*titles).mark(text)
    return sorted(set(marked_titles(text)) - {(0, 0)})


def djb2(word):
    state = 5381
    for character in word:
        state = (state * 33 + ord(character)) % 2**32
    return state


@pytest.fixture
def compiled(tmp_path):
    (tmp_path / "titles").write_text("".join(f"pier_{number}\n" for number in range(50)))
    build_gazetteer(tmp_path / "titles", tmp_path / "compiled")
    return tmp_path / "compiled"


def test_words_with_one_djb2_are_told_apart():
    words = ["".join(parts) for parts in itertools.product(["ar", "c0"], repeat=12)]
    assert len({djb2(word) for word in words}) == 1
    assert gazetteer(*words[::2]).contains_many(words).tolist() == [True, False] * 2048


def test_the_table_is_addressed_by_djb2():
    titles = [f"pier {number}" for number in range(500)]
    slots, without = table(["quay", *titles]), table(["wharf", *titles])
    (quay,) = set(slots.ravel()) - set(without.ravel())
    mixed = djb2("quay") * 0x9E3779B97F4A7C15 % 2**64 >> 32
    assert slots[mixed * len(slots) >> 32, 0] == quay


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wikipedias_dump_is_read(tmp_path, pack, line_end):
    long = "A_Very_Long_Account_of_" + "_".join(["Boats"] * 20)
    lines = ["\ufeffpage_title", "Tarn_(river_(France))", "", "Île_d'Œuf", "東京", "(Untitled)", "F(x)", long]
    (tmp_path / "dump").write_bytes(pack(line_end.join(lines).encode()))
    assert build_gazetteer(tmp_path / "dump", tmp_path / "out") == 6
    titles = open_gazetteer(tmp_path / "out")
    assert titles.contains_many([*lines[3:], lines[1], "TARN", "île d’œuf"]).all()
    assert not titles.contains_many(["page_title", "", "river", "Île", "F", "a very", "\ud800"]).any()


def test_no_title_is_cut_between_blocks(tmp_path):
    titles = [f"é_{number}" for number in range(250_000)]
    (tmp_path / "list").write_text("\n".join(titles), encoding="utf-8")
    assert build_gazetteer(tmp_path / "list", tmp_path / "out") == len(titles)
    assert open_gazetteer(tmp_path / "out").contains_many(titles).all()


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("jean-paul_sartre", "Jean +-/HYPH +Paul Sartre"),
        ("jean-paul_sartre", "Jean -/HYPH Paul Sartre"),
        ("jean-paul_sartre", "Jean-Paul Sartre"),
        ("St._Louis", "St. Louis"),
        ("St._Louis", "ST +./. LOUIS"),
        ("Macy's", "Macy +’s/POS"),
        ("Boats_Don't_Sink", "Boats do/VBP +n't/RB sink/VB"),
        *((f"sea_{singular}", f"sea {plural}") for plural, singular in SINGULARS.items()),
    ],
)
def test_a_title_is_found_however_it_is_written(title, sentence):
    assert matches([title], sentence) == [(0, len(sentence.split()))]


def test_a_match_starts_at_an_open_word_and_stays_in_its_sentence():
    titles = ["the_pier", "pier", "pier_head", "sails", "!", "boat_yard"]
    assert matches(titles, "the/DT pier", "head sails/VBZ !/. boats yard") == [(1, 2)]


@pytest.mark.parametrize("order", [1, -1])
def test_the_longer_of_two_gazetteers_marks_stays(order):
    text = tagged("old pier head")
    for titles in [gazetteer("pier head"), gazetteer("old", "pier")][::order]:
        titles.mark(text)
    assert marked_titles(text) == [(0, 1), (1, 3), (1, 3)]


WORDS = st.sampled_from(["a", "b", "ab", "boat", "boats"])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=4)), st.lists(WORDS, min_size=1, max_size=80))
def test_the_scan_agrees_with_brute_force(titles, words):
    expected, start = [], 0
    while start < len(words):
        ends = [
            end
            for end in range(start + 1, len(words) + 1)
            if words[start:end] in titles
            or [*words[start : end - 1], SINGULARS.get(words[end - 1])] in titles
        ]
        expected += [(start, end) for end in ends[-1:]]
        start = max(ends, default=start + 1)
    assert matches(map("_".join, titles), " ".join(words)) == expected


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"\n \n", "no titles"),
        (b"pier\ncaf\xe9\n", "Line 2"),
        ("pier".encode("utf-16"), "not UTF-8"),
        (gzip.compress(b"pier\n" * 99)[:-9], "gzip"),
        (b"x" * 3_000_000, "a line of over"),
        (b"page_namespace\tpage_title\n0\tPier\n", "every namespace"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_list_is_refused_and_the_old_file_stays(compiled, content, problem):
    before = compiled.read_bytes()
    compiled.with_name("titles").write_bytes(content)
    with pytest.raises(InputError, match=problem):
        build_gazetteer(compiled.with_name("titles"), compiled)
    assert compiled.read_bytes() == before
    assert len(list(compiled.parent.iterdir())) == 2


def test_the_list_is_not_overwritten(compiled):
    with pytest.raises(UsageError, match="replace"):
        build_gazetteer(compiled.with_name("titles"), compiled.with_name("titles"))


def test_every_cut_and_every_changed_byte_is_noticed(compiled):
    content = compiled.read_bytes()
    for index in [*range(HEADER_BYTES + 1), len(content) - 1]:
        changed = content[:index] + bytes([content[index] ^ 1]) + content[index + 1 :]
        for kind, spoiled in enumerate((content[:index], changed)):
            path = compiled.with_name(f"{index}-{kind}")
            path.write_bytes(spoiled)
            with pytest.raises(ModelError):
                open_gazetteer(path)


def test_errors_name_their_cause(compiled):
    compiled.write_bytes(MAGIC + b"\x09" + compiled.read_bytes()[len(MAGIC) + 1 :])
    for name, problem in [("compiled", "newer"), ("titles", "not a compiled"), ("gone", "cannot be read")]:
        with pytest.raises(ModelError, match=problem):
            open_gazetteer(compiled.with_name(name))
    for slots in (np.zeros((0, 8), np.uint64), np.zeros((4, 7), np.uint64), np.zeros((4, 8))):
        with pytest.raises(ModelError, match="damaged"):
            Gazetteer.from_arrays({"slots": slots})
    with pytest.raises(InputError, match="bytes"):
        gazetteer("pier").contains_many([b"pier"])


def test_a_search_ends_in_a_table_with_no_empty_slot():
    full = Gazetteer.from_arrays({"slots": np.full((3, 8), 2**64 - 1, np.uint64)})
    assert not full.contains_many(["pier", "quay"]).any()


def test_the_command_builds_the_same_file(compiled, capsys):
    again = compiled.with_name("again")
    with pytest.raises(SystemExit) as ended:
        main(["gazetteer", "build", str(compiled.with_name("titles")), "-o", str(again)])
    assert ended.value.code == 0
    assert "50 titles" in capsys.readouterr().err
    assert again.read_bytes() == compiled.read_bytes()


def test_the_compact_part_keeps_distinctive_titles_in_use():
    titles = ["Tarn", "sea_mouse", "pier", "Rain", "Unused_Title"]
    arrays = compact_titles(gazetteer(*titles), [tagged("Rain on/IN Tarn/NNP pier sea mice")])
    assert Gazetteer.from_arrays(arrays).contains_many(titles).tolist() == [True, True, False, False, False]


def test_the_compact_part_keeps_the_commonest_that_fit():
    titles = [f"pier {number}" for number in range(60)]
    arrays = compact_titles(
        gazetteer(*titles), [tagged(*titles[first:]) for first in range(60)], limit_bytes=256
    )
    kept = Gazetteer.from_arrays(arrays).contains_many(titles).tolist()
    assert arrays["slots"].nbytes == 256
    assert kept == sorted(kept)
    assert 10 < sum(kept) < 32
