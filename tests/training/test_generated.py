"""The texts that are generated for a student."""

import json
import re

from fastcoref.training._generated.grammar import generate, read_rules

BORROWED = {"male": ["Tom"], "rare_male": ["Oskar"], "female": ["Ines"], "rare_female": ["Ilse"]}


def generated(count):
    """With a stand-in for each rule that is borrowed from the corpora."""
    own = read_rules()
    wanted = set(re.findall(r"<((?:names|below|seen|did|frame)\.\w+)", " ".join(map(" ".join, own.values()))))
    stand_ins = {
        name: BORROWED.get(name.partition(".")[2], ["_ glimped" if "frame" in name else "Glimp"])
        for name in wanted
    }
    return list(generate(own | stand_ins, count, seed=0))


def test_generated_texts_are_well_formed():
    for document in generated(5000):
        assert not re.search(
            r"[{}<>|$_~¶]|\[(?!\*\*|(?i:name|redacted|patient|person|participant))", document.text
        )
        for cluster in document.clusters:
            own = {document.text[slice(*span)].lower() for span in cluster}
            assert "" not in own and not (own & {"he", "him", "his"} and own & {"she", "her"})
            if own & {"he", "she"}:
                assert document.entity_types.get(cluster[0]) in ("person", "animal")


def test_a_thing_keeps_the_predicates_and_the_type_of_its_class():
    rules = {
        "text*1": ["{X} {X~was}, and a elk saw {X2}. {X2.it} {X2~was} ⟦1⟧."],
        "X": ["pet", "drink"],
        "pet.any": ["an owl"],
        "pet.was": ["hooted"],
        "pet.it": ["it"],
        "pet.type": ["animal"],
        "drink.any": ["tea"],
        "drink.was": ["cooled"],
        "drink.it": ["it"],
        "drink.type": ["substance"],
    }
    found = {
        own.text: [(own.text[slice(*span)], kind) for span, kind in own.entity_types.items()]
        for own in generate(rules, 20, seed=0)
        if not own.text.islower()
    }
    owl, tea = "animal", "substance"
    assert found == {
        "An owl hooted, and an elk saw tea. It cooled [1].": [("An owl", owl), ("tea", tea), ("It", tea)],
        "Tea cooled, and an elk saw an owl. It hooted [1].": [("Tea", tea), ("an owl", owl), ("It", owl)],
    }


def test_no_generated_text_holds_a_sentence_of_the_everyday_cases(unfetched):
    def sentences(texts):
        found = (re.findall(r"\w+", own.lower()) for text in texts for own in re.split(r"[.?!]", text))
        return {" ".join(words) for words in found if len(words) > 3}

    files = unfetched("../cases").rglob("everyday.jsonl")
    cases = (json.loads(line)["text"] for path in files for line in path.read_text().splitlines())
    assert sentences(cases) & sentences(own.text for own in generated(20_000)) == set()
