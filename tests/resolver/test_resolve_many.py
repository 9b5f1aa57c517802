import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from fastcoref import Document, InputError, UsageError
from fastcoref._util.parallel import READ_AHEAD_PER_WORKER

STORY = "Mrs. Okafor repaired her bicycle. It was old, and her brother said that he liked it. "
TEXTS = [f"Part {number}.\n\n" + STORY * (number * 7 % 30) for number in range(40)]

with_and_without_threads = pytest.mark.parametrize("workers", [1, 3])


@pytest.fixture(scope="module")
def expected(resolver):
    return [resolver.resolve(text).to_dict(details=True) for text in TEXTS]


@with_and_without_threads
def test_results_come_in_order_and_equal_those_of_single_calls(resolver, expected, workers):
    items = (Document(text) if number % 2 else text for number, text in enumerate(TEXTS))
    results = resolver.resolve_many(items, workers=workers)
    assert [result.to_dict(details=True) for result in results] == expected


def test_a_list_of_short_texts_gives_what_single_calls_do(resolver):
    texts = [STORY[: 10 + number % 70] for number in range(300)]
    found = [result.to_dict() for result in resolver.resolve_many(texts, workers=2)]
    assert found == [resolver.resolve(text).to_dict() for text in texts]


def test_threads_share_a_resolver(resolver, expected):
    with ThreadPoolExecutor(4) as pool:
        assert [result.to_dict(details=True) for result in pool.map(resolver.resolve, TEXTS)] == expected


@with_and_without_threads
def test_an_endless_input_is_read_only_a_little_ahead(resolver, workers):
    taken = []
    results = resolver.resolve_many((taken.append(n) or STORY for n in itertools.count()), workers=workers)
    assert not taken
    assert len(list(itertools.islice(results, 50))) == 50
    assert len(taken) <= 50 + (0 if workers == 1 else workers * READ_AHEAD_PER_WORKER)


@with_and_without_threads
def test_a_bad_item_raises_in_its_turn(resolver, workers):
    results = resolver.resolve_many([STORY, Document(sentences=[[""]], id="bad"), STORY], workers=workers)
    assert next(results).text == STORY
    with pytest.raises(InputError, match="document 'bad'"):
        next(results)


@with_and_without_threads
def test_bad_items_can_be_returned_as_empty_results(resolver, workers):
    misled = Document(STORY, hints={"mood": "calm"})
    first, *failed, last = resolver.resolve_many(
        [STORY, float("nan"), misled, STORY], workers=workers, on_error="return"
    )
    assert first.error is None and first.spans() == last.spans() != []
    assert [type(result.error) for result in failed] == [InputError, UsageError]
    assert failed[1].document is misled and failed[1].text == STORY
    for result in pickle.loads(pickle.dumps(failed)):
        assert result.spans() == result.clusters == result.to_records() == result.to_document().clusters == []
        assert result.to_dict()["error"] == str(result.error)


@with_and_without_threads
def test_a_failing_source_loses_no_earlier_result(resolver, workers):
    def source():
        yield from TEXTS[:5]
        raise OSError("the disk is gone")

    results = resolver.resolve_many(source(), workers=workers, on_error="return")
    assert [result.text for result in itertools.islice(results, 5)] == TEXTS[:5]
    with pytest.raises(OSError, match="disk"):
        next(results)


@pytest.mark.parametrize(
    "arguments",
    [
        {"items": STORY},
        {"items": Document(STORY)},
        {"workers": 0},
        {"workers": 1.5},
        {"on_error": "ignore"},
        {"syntax": "gold"},
    ],
)
def test_wrong_arguments_are_refused_at_the_call(resolver, arguments):
    with pytest.raises(UsageError):
        resolver.resolve_many(**{"items": []} | arguments)
