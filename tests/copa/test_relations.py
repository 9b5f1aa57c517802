"""COPA's 20 relations and its mention detection, on given trees."""

import pytest
from support.clauses import clause, speech, unreported
from support.trees import analysed, noun_phrases, records, words_of

from fastcoref._core.copa.relations import RELATIONS, detect_mentions, relations_between


@pytest.fixture
def between(resolver):
    """The relations between two of the sentences' mentions: by default the first and the last."""

    def relations(*sentences, pair=(0, -1)):
        found = noun_phrases(analysed(resolver, *sentences))
        return relations_between(found, *(index % len(found) for index in pair))

    return relations


@pytest.fixture
def subjects(between):
    """The relations between the subjects of two sentences in a row."""
    return lambda earlier, later: between(clause(earlier), clause(later))


def test_n_gender(subjects):
    assert "N_Gender" in subjects("Mrs. Clinton", "he")
    assert "N_Gender" in subjects("the uncle", "she")
    assert "N_Gender" in subjects("she", "it")
    assert "N_Gender" not in subjects("Mrs. Clinton", "she")
    assert "N_Gender" not in subjects("the teacher", "she")


def test_n_number(subjects):
    assert "N_Number" in subjects("the boats", "it")
    assert "N_Number" in subjects("I", "we")
    assert "N_Number" not in subjects("the boats", "they")
    assert "N_Number" not in subjects("the boats", "you")


def test_n_semantic_class(subjects):
    assert "N_SemanticClass" in subjects("the teacher", "the boat")
    assert "N_SemanticClass" in subjects("the week", "the boat")
    assert "N_SemanticClass" in subjects("the teacher", "it")
    assert "N_SemanticClass" not in subjects("the teacher", "the uncle")
    assert "N_SemanticClass" not in subjects("the city", "the boat")
    assert "N_SemanticClass" not in subjects("the dog", "he")


def test_n_mod(subjects, between):
    assert "N_Mod" in subjects("the boat", "the red boat")
    assert "N_Mod" in subjects("the old boat", "the red boat")
    assert "N_Mod" in subjects("the boat", "the other boat")
    assert "N_Mod" not in subjects("the old red boat", "the red boat")
    assert "N_Mod" not in subjects("the boat", "the red car")
    modified_after = "the/DT/3/det red/JJ/3/amod boat/NN/0/root of/IN/5/case oak/NN/3/nmod"
    assert "N_Mod" not in between(clause("the old red boat"), modified_after, pair=(0, 1))


def test_n_ds_prn(between):
    assert "N_DSPrn" in between(speech("Anna"), speech("Tom"), pair=(1, 3))
    assert "N_DSPrn" in between(speech("Anna", "we"), speech("Tom", "we"), pair=(1, 3))
    assert "N_DSPrn" not in between(speech("Anna"), speech("Anna"), pair=(1, 3))
    assert "N_DSPrn" not in between(speech("Anna", "he"), speech("Tom", "he"), pair=(1, 3))


def test_n_contra_subj_obj(between):
    assert "N_ContraSubjObj" in between(clause("Tom", "saw", "him"))
    assert "N_ContraSubjObj" not in between(clause("Anna", "saw", "herself"))
    assert "N_ContraSubjObj" not in between(clause("Tom", "saw", "the uncle"))
    assert "N_ContraSubjObj" not in between(clause("Tom"), clause("Anna", "saw", "him"))


def test_str_match_npron(subjects):
    assert "StrMatch_Npron" in subjects("a red boat", "the red boat")
    assert "StrMatch_Npron" in subjects("Tom", "Tom")
    assert "StrMatch_Npron" not in subjects("the red boat", "the boat")
    assert "StrMatch_Npron" not in subjects("he", "he")


def test_str_match_pron(subjects):
    assert "StrMatch_Pron" in subjects("he", "he")
    assert "StrMatch_Pron" in subjects("he", "him")
    assert "StrMatch_Pron" not in subjects("he", "she")
    assert "StrMatch_Pron" not in subjects("Tom", "Tom")


def test_alias(subjects):
    assert "Alias" in subjects("Anna Varga", "Varga")
    assert "Alias" in subjects("World Health Organization", "WHO")
    assert "Alias" not in subjects("Anna Varga", "Maria Varga")
    assert "Alias" not in subjects("New York", "York")
    assert "Alias" not in subjects("Varga", "Varga")


def test_head_match(subjects):
    assert "HeadMatch" in subjects("the red boat", "a boat")
    assert "HeadMatch" not in subjects("the red boat", "the red car")
    assert "HeadMatch" not in subjects("Anna Varga", "Maria Varga")
    assert "HeadMatch" not in subjects("it", "it")


def test_nprn_prn(subjects, between):
    assert "Nprn_Prn" in between(clause("Tom"), clause("it"), clause("he"))
    assert "Nprn_Prn" not in between(clause("Tom"), clause("it"), clause("it"), clause("he"))
    assert "Nprn_Prn" not in subjects("he", "he")
    assert "Nprn_Prn" not in subjects("he", "Tom")
    assert "Nprn_Prn" not in subjects("Tom", "I")


def test_speaker_12_prn(subjects, between):
    assert "Speaker12Prn" in between(speech("Anna", "you"), speech("Tom"), pair=(1, 3))
    assert "Speaker12Prn" in between(unreported("I"), unreported("you"))
    assert "Speaker12Prn" not in between(speech("Anna", "you"), speech("Anna"), pair=(1, 3))
    assert "Speaker12Prn" not in between(speech("Anna"), speech("Tom"), pair=(1, 3))
    assert "Speaker12Prn" not in subjects("I", "you")


def test_ds_prn(between):
    assert "DSPrn" in between(speech("Anna"))
    assert "DSPrn" in between(
        "\"/``/3/punct I/PRP/3/nsubj fell/VBD/5/ccomp \"/''/3/punct said/VBD/0/root Anna/NNP/5/nsubj"
    )
    assert "DSPrn" not in between(speech("Anna", "you"))
    assert "DSPrn" not in between(speech("Anna"), speech("Tom"))


def test_reflexive_prn(between):
    assert "ReflexivePrn" in between(clause("Anna", "saw", "herself"))
    assert "ReflexivePrn" not in between(clause("Tom", "saw", "him"))
    assert "ReflexivePrn" not in between(clause("I", "saw", "herself"))
    assert "ReflexivePrn" not in between(clause("Maria"), clause("Anna", "saw", "herself"))


def test_poss_prn(between):
    nested = (
        "Anna/NNP/2/nsubj knew/VBD/0/root Maria/NNP/4/nsubj sold/VBD/2/ccomp "
        "her/PRP$/6/nmod:poss boat/NN/4/obj"
    )
    assert "PossPrn" in between(nested, pair=(0, 2))
    assert "PossPrn" in between(nested, pair=(1, 2))
    assert "PossPrn" not in between(clause("Tom"), nested, pair=(0, 3))
    assert "PossPrn" not in between(clause("Tom", "saw", "him"))
    gift = "Tom/NNP/2/nsubj gave/VBD/0/root Anna/NNP/2/iobj her/PRP$/5/nmod:poss boat/NN/2/obj"
    assert "PossPrn" not in between(gift, pair=(1, 2))


def test_gpe_is_a(subjects):
    assert "GPEIsA" in subjects("London", "the city")
    assert "GPEIsA" not in subjects("London", "a city")
    assert "GPEIsA" not in subjects("London", "the company")
    assert "GPEIsA" not in subjects("the town", "the city")


def test_org_is_a(subjects):
    assert "OrgIsA" in subjects("Acme Inc.", "the company")
    assert "OrgIsA" not in subjects("Acme Inc.", "a company")
    assert "OrgIsA" not in subjects("Acme Inc.", "the city")
    assert "OrgIsA" not in subjects("Mrs. Varga", "the company")


def test_w_speak(between):
    assert "W_Speak" in between(clause("Anna", "said"), clause("she", "replied"))
    assert "W_Speak" not in between(clause("Anna", "said"), clause("she"))
    far = "she/PRP/4/nsubj then/RB/4/advmod softly/RB/4/advmod said/VBD/0/root"
    assert "W_Speak" not in between(clause("Anna", "said", "it"), far)


def test_w_subject(subjects, between):
    assert "W_Subject" in subjects("Anna", "the boat")
    assert "W_Subject" not in between(clause("Anna"), clause("Tom", "saw", "the boat"))


def test_w_synonym(subjects):
    assert "W_Synonym" in subjects("the car", "the automobile")
    assert "W_Synonym" not in subjects("the car", "the boat")
    assert "W_Synonym" not in subjects("the car", "the car")


def test_the_relations_are_six_negative_eleven_positive_and_three_weak():
    kinds = [name[0] if name[1] == "_" else "P" for name in RELATIONS]
    assert "".join(kinds) == "N" * 6 + "P" * 11 + "W" * 3


@pytest.mark.parametrize("pair", [(-1, 1), (0, 2), (1, 0), (1, 1)])
def test_a_pair_must_be_two_mentions_in_order(resolver, pair):
    with pytest.raises(ValueError, match="earlier first"):
        relations_between(noun_phrases(analysed(resolver, clause("Tom", "saw", "him"))), *pair)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "the/DT/3/det river/NN/3/compound boat/NN/6/nsubj of/IN/5/case oak/NN/3/nmod fell/VBD/0/root",
            ["the river boat of oak", "oak"],
        ),
        ("Tom/NNP/5/nsubj ,/,/4/punct the/DT/4/det uncle/NN/1/appos fell/VBD/0/root", ["Tom , the uncle"]),
        ("Tom/NNP/4/nsubj and/CC/3/cc Anna/NNP/1/conj fell/VBD/0/root", ["Tom", "Tom and Anna", "Anna"]),
        ("the/DT/2/det boat/NN/0/root which/WDT/4/nsubj fell/VBD/2/acl:relcl", ["the boat which fell"]),
        ("it/PRP/2/nsubj fell/VBD/0/root", ["it"]),
        ("it/PRP/2/expl seems/VBZ/0/root Tom/NNP/4/nsubj fell/VBD/2/ccomp", ["Tom"]),
        ("it/PRP/2/nsubj helps/VBZ/0/root to/TO/4/mark rest/VB/2/csubj", []),
    ],
)
def test_mentions_are_the_largest_noun_phrases_without_pleonastic_it(resolver, sentence, expected):
    text = analysed(resolver, sentence)
    found = noun_phrases(text)
    pairs = zip(records(found), detect_mentions(found), strict=True)
    assert [words_of(text, record["extent"]) for record, detected in pairs if detected] == expected
