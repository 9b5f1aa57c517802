"""What a cluster is called."""

import pickle

import pytest
from support.marked import with_clusters

import fastcoref
from fastcoref._core.marks.aliases import shortens
from fastcoref._view.content import content_of


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("[Poor\nJane] wept. [Jane's] eyes were red.", "Jane"),
        ("“[My dear Mr. Bennet],” said his lady, “do [you] hear?”", "Mr. Bennet"),
        (
            "In the first days of the winter that followed the war, the widow [Ann\nBerg, who had never sold"
            " anything,] sold [her] house.",
            "Ann Berg",
        ),
        ("[Prime Minister Ann Berg] spoke. [Berg] left. Then [Berg] slept.", "Ann Berg"),
        ("[The Bank of Spain] raised [its] rates.", "Bank of Spain"),
        ("[The mayor, Ann Lee,] said that [she] agreed.", "Ann Lee"),
        ("[Ludwig van Beethoven] wrote [his] last quartet.", "Ludwig van Beethoven"),
        ("[Kim Jong-un] gave [his] speech.", "Kim Jong-un"),
        ("[Martin Luther King Jr.] gave [his] speech.", "Martin Luther King Jr."),
        ("[Sarah Bishop Smith] gave [her] speech.", "Sarah Bishop Smith"),
        ("They thanked [St. Mary's Hospital] for [its] care.", "St. Mary's Hospital"),
        ("They thanked [Spain's Parliament] for [its] vote.", "Parliament"),
        ("They launched [Apollo 11] with [its] crew.", "Apollo 11"),
        ("[3M Corp.] cut [its] prices.", "3M Corp."),
        ("They left [Stratford-upon-Avon] and [its] river.", "Stratford-upon-Avon"),
        ("The [Obama]-era rules were [his].", "Obama"),
        ("We met [this guy named Tom] and [his] dog.", "Tom"),
        ("[A firm called Norvex] sold [its] mill.", "Norvex"),
        (
            '[Theodore "Teddy" Brandon] won. [Theodore Brandon] left. [Theodore Brandon] slept.',
            "Theodore Brandon",
        ),
        ("[Anna and Tom] lost [their] keys.", None),
        ("[The baker] lost [her] keys.", None),
    ],
)
def test_a_name_is_bare(marked, name):
    [cluster] = with_clusters(marked).clusters
    assert cluster.name == name


def test_rows_and_the_page_call_a_cluster_by_its_name():
    result = with_clusters("[Poor Jane] wept. “[I] am ill,” [she] said.")
    details = result.to_dict(details=True)
    assert [row["name"] for row in details["mentions"] + details["quotations"]] == ["Jane"] * 4
    assert content_of(result._shown())["entities"] == [[0, "person", "Jane"]]


def test_the_end_of_an_office_is_no_first_name(resolver):
    [row] = [
        own
        for own in fastcoref.entities([resolver.resolve("We met Secretary of State Laura Quist.")])
        if "Quist" in own["name"]
    ]
    assert row["name"] == "Laura Quist"


def test_aliases_are_counted_whatever_their_case():
    [cluster] = with_clusters(
        "[Ann Berg] won.\n\n[BERG] SPEAKS\n\nThen [Berg] left, and [she] slept."
    ).clusters
    assert list(cluster.aliases.items()) == [("Berg", 2), ("Ann Berg", 1)]
    assert pickle.loads(pickle.dumps(cluster)).name == "Ann Berg"


@pytest.mark.parametrize(
    ("short", "full", "expected"),
    [
        ("Mr. Berg", "Tom Berg", True),
        ("J. Rowling", "Joanne Rowling", True),
        ("U.N.", "United Nations", True),
        ("DOJ", "Department of Justice", True),
        ("Acme Inc.", "Acme", True),
        ("Tom Berg", "Ann Berg", False),
        ("Ann Berg", "Berg", False),
        ("K. Rowling", "Joanne Rowling", False),
    ],
)
def test_one_name_shortens_another(short, full, expected):
    assert shortens(short, full) == expected


@pytest.mark.parametrize(
    ("text", "aliases"),
    [
        ("The Information Trust (IT) met. Then IT voted.", {"Information Trust", "IT"}),
        ("The World Health Organization (WHO) met. Later WHO voted.", {"World Health Organization", "WHO"}),
        ("Margaret Lind opened the door. “Come in, Maggie,” said Tom.", {"Margaret Lind", "Maggie"}),
        ("Marie Curie worked in Paris. Curie won a prize.", {"Marie Curie", "Curie"}),
    ],
)
def test_the_forms_of_a_name_are_joined(resolver, text, aliases):
    assert aliases in [set(cluster.aliases) for cluster in resolver.resolve(text).clusters]


def test_a_sparse_models_clusters_have_names_too(sparse):
    assert sparse.resolve("Poor Jane lost her hat.").clusters[0].name == "Jane"


@pytest.mark.parametrize(
    ("novel", "together", "apart"),
    [
        ("1342_pride_and_prejudice", {"Elizabeth", "Lizzy", "Eliza"}, "Mrs. Bennet"),
        ("766_david_copperfield", {"Peggotty"}, "Mr. Peggotty"),
    ],
)
def test_a_novels_people_have_their_names(resolver, data, novel, together, apart):
    result = resolver.resolve(fastcoref.read_text(data / "litbank" / "original" / f"{novel}.txt"))
    named = sorted((own for own in result.clusters if own.name), key=lambda own: -len(own.mentions))
    homes = {max(named, key=lambda own: own.aliases.get(name, 0)).id for name in together}
    assert len(homes) == 1 and max(named, key=lambda own: own.aliases.get(apart, 0)).id not in homes
    assert all(len(own.name.split()) <= 4 and own.name.replace(" de ", " ").istitle() for own in named[:20])
    assert max(result.clusters, key=lambda own: len(own.mentions)).name is not None


def test_people_in_the_plural_are_persons_and_a_percentage_is_a_quantity():
    result = fastcoref.load("gum").resolve("The crowd cheered. Americans say that they like 40 percent.")
    types = {cluster.main.text: cluster.entity_type for cluster in result.clusters}
    assert types == {"The crowd": "person", "Americans": "person", "40 percent": "quantity"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Bosnia and Herzegovina is small. It borders Croatia.", {"Bosnia and Herzegovina", "Croatia"}),
        ("He flew to Trinidad and Tobago.", {"Trinidad and Tobago"}),
        ("He flew to France and Germany.", {"France", "Germany"}),
        ("The Securities and Exchange Commission sued the bank.", {"Securities and Exchange Commission"}),
        ("They wrote to the Fish and Wildlife Service.", {"Fish and Wildlife Service"}),
        ("They wrote to the Senate and White House.", {"Senate", "White House"}),
        ("McDonald's said that it will pay. McDonald's profits rose.", {"McDonald's"}),
        ("Microsoft's profits rose, and Microsoft hired.", {"Microsoft"}),
        ("I bought the Sony WH-1000XM5. It is good.", {"Sony WH-1000XM5"}),
    ],
)
@pytest.mark.parametrize("model", ["ontogum", "gum"])
def test_a_name_is_whole(model, text, names):
    assert {row["name"] for row in fastcoref.entities([fastcoref.load(model).resolve(text)])} == names


def test_a_style_is_no_name():
    [cluster] = with_clusters("“Yes, [your Majesty],” said Tom. “I hear [your Majesty].”").clusters
    assert (cluster.name, cluster.aliases) == (None, {})


@pytest.mark.parametrize(("place", "name"), [(0, "Essex"), (15, None)])
def test_a_late_name_among_many_descriptions_is_a_stray(place, name):
    sentences = ["Then [the ship] sailed on."] * 30
    sentences[place:place] = ["Then [the Essex] sank."] * 2
    [cluster] = with_clusters(" ".join(sentences)).clusters
    assert (cluster.name, cluster.aliases) == (name, {"Essex": 2})
