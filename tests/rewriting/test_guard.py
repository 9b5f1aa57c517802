"""What looks like markup in a plain text is found without backtracking."""

import pytest

import fastcoref


def rewritten(between):
    text = f"Ida Quist wrote {between} with her pen."
    start = text.rindex("her pen")
    return fastcoref.Resolution.from_dict(
        {"text": text, "clusters": [[[0, 9], [start, start + 3]]]}
    ).rewrite()


@pytest.mark.parametrize("phrase", ['"Yes," said Tom. ', "it's 'so' ", 'a="b" ', "<!-- ", "``a`"])
def test_an_unclosed_bracket_before_many_quotation_marks_ends(phrase):
    assert rewritten(f"x<y. {phrase * 200}\n\nAll").endswith("with Ida Quist's pen.")


@pytest.mark.parametrize("tag", ['<a b="c>d" e="her">', "<a b=it's c=her>", "<!-- <b> her -->", "a.org/her"])
def test_a_pronoun_inside_a_tag_stays(tag):
    text = f"Ida Quist wrote {tag} and didn't stop."
    start = text.index("her")
    result = fastcoref.Resolution.from_dict({"text": text, "clusters": [[[0, 9], [start, start + 3]]]})
    assert result.rewrite() == text
