"""A passage names what it lacks, and offers what is too doubtful to write."""

import json
import pickle

import pytest

import fastcoref

NEWS = "Norvex Air cut its fares in May.\n\nThe airline said it will hire. The airline is growing."


def certain(text, *clusters):
    """Each phrase is found after the one before it."""
    spans = []
    for phrases in clusters:
        end = 0
        spans.append([(start := text.index(own, end), end := start + len(own)) for own in phrases])
    return fastcoref.Resolution.from_dict({"text": text, "clusters": spans})


def last_paragraph(result, **options):
    return result.passage(result.text.rindex("\n") + 1, len(result.text), **options)


def test_a_description_gets_its_name_once():
    passage = last_paragraph(certain(NEWS, ["Norvex Air", "its", "The airline", "it", "The airline"]))
    assert passage.resolved_text == "Norvex Air said it will hire. The airline is growing."
    assert (passage.unresolved, passage.names) == ([], {})


def test_a_pronoun_never_repeats_a_description_that_the_passage_has():
    text = "An airline cut fares.\n\nThe airline grew. Later, it will hire."
    passage = last_paragraph(certain(text, ["An airline", "The airline", "it"]))
    assert passage.resolved_text == passage.text
    assert [own.text for own in passage.unresolved] == ["The airline", "it"]


def test_a_name_is_not_lengthened_by_a_word_before_it():
    text = "Enterprise Redis is sold by seat.\n\nRedis keeps data in memory."
    assert certain(text, ["Enterprise Redis", "Redis"]).rewrite(spare=True) == text


def test_what_is_too_doubtful_to_write_is_offered(resolver):
    result = resolver.resolve(NEWS)
    [sure] = last_paragraph(result, min_confidence=0).replacements
    passage = last_paragraph(result, min_confidence=1)
    assert passage.resolved_text == passage.text
    assert passage.unresolved[0].text == "The airline"
    assert passage.names.keys() == {"Norvex Air"} and sure.confidence <= passage.names["Norvex Air"] < 1
    assert pickle.loads(pickle.dumps(passage)).names == passage.names


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_the_command_writes_the_names(run, tmp_path, ending):
    pytest.importorskip("pyarrow")
    source, output = tmp_path / "in.jsonl", tmp_path / f"out.{ending}"
    source.write_text(json.dumps({"text": NEWS}))
    run("resolve", str(source), "--passages", "10", "--min-confidence", "1", "-o", str(output))
    first, second = (own.fields["names"] for own in fastcoref.read(output))
    assert not first
    assert list(second) == ["Norvex Air"] if ending == "jsonl" else second[0]["name"] == "Norvex Air"


def test_the_splitter_offers_the_names():
    pytest.importorskip("langchain_text_splitters")
    from fastcoref.integrations.langchain import FastcorefTextSplitter

    splitter = FastcorefTextSplitter(chunk_size=60, add_names=True, rewriting={"min_confidence": 1})
    assert [list(own.metadata["names"]) for own in splitter.create_documents([NEWS])] == [[], ["Norvex Air"]]
