"""The page in headless Chromium."""

import random

import pytest
from playwright.sync_api import expect
from support.browser import browser  # noqa: F401

import fastcoref
from fastcoref import Document, Resolution

TEXT = "Mrs. Okafor repaired her bicycle."
PIECES = """() => {
  const texts = {};
  for (const node of document.querySelectorAll(".mention"))
    texts[node.dataset.mention] = (texts[node.dataset.mention] ?? "") + node.textContent;
  return Object.values(texts);
}"""
LABELS = "nodes => nodes.map(node => [node.textContent, node.dataset.label])"


@pytest.fixture(scope="module")
def tab(browser):  # noqa: F811
    return browser.new_page(offline=True)


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page, which must raise no error, break no rule of its policy and ask for nothing."""
    path, problems = tmp_path / "shown.html", []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: request.url == path.as_uri() or problems.append(request.url),
    }

    def show(html):
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def given(text, *clusters):
    return Resolution.from_dict({"text": text, "clusters": list(clusters)})


def test_a_click_shows_the_evidence(show, resolver):
    result = resolver.resolve(TEXT)
    page = show(result.to_html())
    page.locator(".mention", has_text="her").click()
    percent = min(99, int(100 * result.clusters[0].mentions[1].confidence + 0.5))
    evidence = page.inner_text("#evidence")
    for words in (
        "Mrs. Okafor",
        f"{percent}%",
        "same sentence",
        "Both female",
        "possessor, linked to subject",
    ):
        assert words in evidence
    assert "Same head" not in evidence
    page.keyboard.press("a")
    assert page.inner_text(":focus") == "Mrs. Okafor"


def test_hints_and_copa_give_their_reasons(show, resolver):
    page = show(resolver.resolve("Zelda left. Bunty slept.", must_link=[("Zelda", "Bunty")]).to_html())
    page.keyboard.press("p")
    assert all(words in page.inner_text("#evidence") for words in ("A hint", "100%", "1 sentence back"))
    show(fastcoref.load(method="copa").resolve("Ines Duarte left. Ines Duarte slept.").to_html())
    page.keyboard.press("p")
    assert all(words in page.inner_text("#evidence") for words in ("StrMatch_Npron", "Same head word"))


def test_the_keyboard_alone_follows_an_entity(show):
    page = show(given("Al met Bo. He paid her.", [(0, 2), (11, 13)], [(7, 9), (19, 22)]).to_html())
    for key in ("Tab", "Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".followed").all_inner_texts() == ["Bo", "her"]
    for key, focused in [("n", "her"), ("n", "Bo"), ("ArrowRight", "He"), ("p", "Al")]:
        page.keyboard.press(key)
        assert page.inner_text(":focus") == focused
    expect(page.locator(":focus")).to_have_css("outline-style", "solid")
    lines = "nodes => nodes.map(node => getComputedStyle(node).borderBottomStyle)"
    assert page.eval_on_selector_all(".mention", lines) == ["solid", "dashed", "solid", "dashed"]
    page.keyboard.press("Escape")
    assert page.locator(".followed").count() == 0


def test_each_difference_from_gold_has_its_sign(show):
    result = given("a b c d e f", [(0, 1), (2, 3)], [(4, 5), (6, 7)], [(8, 9)])
    page = show(result.to_html(gold=[[(0, 1), (4, 5), (6, 7)], [(2, 3)], [(10, 11)]]))
    labels = dict(page.eval_on_selector_all(".mention", LABELS))
    assert labels == {"a": "1", "b": "1✗", "c": "2?", "d": "2", "e": "3+", "f": "−"}
    for verdict in ("Wrong link to a", "Missed link to a", "Spurious mention", "Missed mention"):
        page.keyboard.press("d")
        assert verdict in page.text_content("#evidence")
    page.get_by_role("button", name="1 missed link").click()
    assert page.inner_text(".current") == "c"


def test_odd_text_stays_text(show, resolver):
    odd = "</script><!--<b>\"'&amp;😀\0\ud800\u202e\r\n"
    shown = "</script><!--<b>\"'&amp;😀\\u0000\\ud800\\u202e\n"
    document = Document(f"{odd}\n{TEXT}", id=odd, hints={"speakers": [(0, len(odd) + 30, odd)]})
    page = show(resolver.resolve(document).to_html())
    assert page.text_content("#text") == f"{shown}\n{TEXT}"
    assert page.evaluate(PIECES) == ["Mrs. Okafor", "her"]
    assert page.text_content("h1") == shown.strip()
    page.keyboard.press("n")
    assert shown in page.text_content("#evidence")
    assert page.locator(".turn").first.get_attribute("data-name") == shown


def test_crossing_spans_keep_their_characters_across_blocks(show):
    rng = random.Random(0)
    text = " ".join(rng.choice(["ab", "😀", "c𝒳d"]) for _ in range(3500))
    starts = [place + 1 for place, character in enumerate(text[:-100]) if character == " "]
    spans = sorted({(start, start + rng.randint(1, 80)) for start in rng.sample(starts, 300)} | {(0, 7000)})
    result = given(text, *(spans[number::5] for number in range(5)))
    page = show(result.to_html())
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".block").count() > 2 and page.text_content("#text") == text
    assert page.evaluate(PIECES) == [text[start:end] for cluster in result.spans() for start, end in cluster]
    assert page.locator(".mention[data-label]").count() == len(spans)


def test_a_long_text_is_marked_only_where_it_is_read(show):
    text = "".join(f"Lot {number:04} was sold at the fair in the spring.\n" for number in range(2000))
    size = len(text) // 2000
    page = show(given(text, *([(size * line, size * line + 8)] for line in range(2000))).to_html())
    assert page.locator(".mention").count() < 300 and page.locator("#entities button").count() == 101
    page.fill("#filter", "lot 1500")
    page.locator("#entities button").click()
    expect(page.locator(".current")).to_be_in_viewport()
    assert page.inner_text(".current") == "Lot 1500"
    page.eval_on_selector("#text", "node => node.scrollTop = node.scrollHeight")
    expect(page.locator('[data-mention="1999"]')).to_be_attached()


def test_documents_take_turns_and_may_be_empty(show, run, save):
    page = show(run("view", save("a.jsonl", {"text": ""}, {"id": "<b>", "text": TEXT})).out)
    assert page.inner_text("#counts") == "0 entities, 0 mentions"
    page.keyboard.press("n")
    page.select_option("#documents", label="<b>")
    assert page.evaluate(PIECES) == ["Mrs. Okafor", "her"]
    assert "no documents" in show(run("view", save("b.jsonl")).out).inner_text("#notes")


def test_results_in_a_notebook_keep_to_themselves(show, resolver):
    page = show('<p class="mention">Outside</p>' + resolver.resolve(TEXT)._repr_html_() * 2)
    first, second = (page.locator("iframe").nth(number).content_frame for number in (0, 1))
    first.locator(".mention").last.click()
    expect(first.locator(".followed")).to_have_count(2)
    expect(second.locator(".mention:not(.followed)")).to_have_count(2)
    expect(page.locator("p")).to_have_css("cursor", "auto")
    assert page.evaluate("document.querySelector('iframe').contentDocument") is None
