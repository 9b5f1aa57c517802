"""Every interface on short, usual and very long texts, as a share of the speed of `spans()` in the same run.

Times are CPU times of one worker, without the start. The service's are those of all its processes.
"""

import argparse
import gc
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path

import psutil
import pyarrow
import spacy
from corpus_run import short_records
from markup import FORMS
from tables import print_table

import fastcoref
from fastcoref import cli
from fastcoref.cli.resolve import resolve
from fastcoref.integrations.langchain import FastcorefTextSplitter

BASE, N_TURNS, N_CLIENTS, ARTICLES_A_TURN = "`spans()`", 3, 8, 200
Timer = Callable[[list[str]], float]
CALLS: dict[str, Callable[[fastcoref.Resolution], object]] = {
    "spans()": lambda result: result.spans(),
    "Cluster.name": lambda result: [cluster.name for cluster in result.clusters],
    "rewrite()": lambda result: result.rewrite(),
    "rewrite(persons=True)": lambda result: result.rewrite(persons=True),
    "passages()": lambda result: result.passages(),
    "quotations": lambda result: result.quotations,
    "split_antecedents": lambda result: result.split_antecedents,
    "rename()": lambda result: result.rename({own: "P1" for own in result.clusters[:1] if own.name}),
    "to_records()": lambda result: result.to_records(),
    "to_dict(details=True)": lambda result: result.to_dict(details=True),
    "to_document()": lambda result: result.to_document(),
    "entities()": lambda result: fastcoref.entities([result]),
    "to_html()": lambda result: result.to_html(),
}
COMMANDS = [
    *("jsonl", "jsonl.gz", "jsonl.zst", "json", "csv", "parquet", "conll", "conllu"),
    *("jsonl --rewrite", "jsonl --details", "jsonl --passages 200"),
]


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def each(work: Callable[[str], object]) -> Timer:
    return partial(timed, lambda texts: sum(work(text) is None for text in texts))


def in_markup(resolver: fastcoref.Resolver, title: str, texts: list[str]) -> float:
    markup, form = FORMS[title]
    return each(lambda text: resolver.resolve(text, markup=markup).spans())(
        ["".join(form(own)) for own in texts]
    )


def command(resolver: fastcoref.Resolver, words: str, texts: list[str]) -> float:
    """Less the time for one record, which is mostly that of loading the model."""
    ending, *flags = words.split()

    def seconds(texts: list[str]) -> float:
        with tempfile.TemporaryDirectory() as folder:
            source, output = f"{folder}/in.{ending}", f"{folder}/out.{ending}"
            documents = [fastcoref.Document(text, id=str(number)) for number, text in enumerate(texts)]
            if ending.startswith("conll"):
                documents = [
                    fastcoref.Document(sentences=resolver.resolve(own).sentences, id=own.id)
                    for own in documents
                ]
            fastcoref.write(documents, source)
            arguments = [source, "-o", output, "--workers", "1", "--model", resolver.info["model"], *flags]
            usual = gc.get_threshold()
            cli._collect_garbage_seldom()  # as the command does in a process of its own
            taken = timed(partial(resolve.main, arguments, standalone_mode=False))
            gc.set_threshold(*usual)
            return taken

    start_up = min(seconds(["Go."]) for _ in range(2))
    return seconds(texts) - start_up


@contextmanager
def service(resolver: fastcoref.Resolver) -> Iterator[Callable[[int, list[str]], float]]:
    def post(bodies: list[bytes]) -> list[object]:
        connection, records = HTTPConnection("127.0.0.1", port), []
        for body in bodies:
            connection.request("POST", "/resolve", body)
            records += json.load(connection.getresponse())
        return [record["clusters"] for record in records]

    def cpu_seconds() -> float:
        front = psutil.Process(server.pid)
        return sum(sum(own.cpu_times()[:2]) for own in [front, *front.children()])

    def seconds(per_request: int, texts: list[str]) -> float:
        records = [{"text": text} for text in texts]
        bodies = [
            json.dumps(records[n : n + per_request]).encode() for n in range(0, len(texts), per_request)
        ]
        start = cpu_seconds()
        with ThreadPoolExecutor(N_CLIENTS) as clients:
            found = list(clients.map(post, (bodies[number::N_CLIENTS] for number in range(N_CLIENTS))))
        if found[0][0] != resolver.resolve(texts[0]).to_dict()["clusters"]:
            raise SystemExit("The service gave other clusters than the library: the timing means nothing.")
        return cpu_seconds() - start

    line = [sys.executable, "-m", "fastcoref", "serve", "--port", "0", "--workers", "1"]
    line += ["--model", resolver.info["model"]]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stderr.readline().rpartition(":")[2])
            yield seconds
        finally:
            server.terminate()


def timers(resolver: fastcoref.Resolver, serve: Callable[[int, list[str]], float]) -> dict[str, Timer]:
    nlp, blank = spacy.blank("en"), spacy.blank("en")
    component = nlp.add_pipe("fastcoref", config={"model": resolver.info["model"]})
    return {
        **{
            f"`{name}`": each(lambda text, call=call: call(resolver.resolve(text)))
            for name, call in CALLS.items()
        },
        "`resolve_many`": partial(timed, lambda texts: [own.spans() for own in resolver.resolve_many(texts)]),
        "`resolve_column`": lambda texts: timed(resolver.resolve_column, pyarrow.array(texts)),
        **{title: partial(in_markup, resolver, title) for title in FORMS if "links" in title},
        **{f"The command, `{words}`": partial(command, resolver, words) for words in COMMANDS},
        "spaCy's component": lambda texts: each(component)(list(blank.pipe(texts))),
        "LangChain's splitter": each(FastcorefTextSplitter(resolver).split_text),
        "The service, a record a request": partial(serve, 1),
        "The service, 100 records a request": partial(serve, 100),
    }


def seconds_of(chosen: dict[str, Timer], turns: list[list[str]]) -> Counter[str]:
    """A machine's speed drifts, so the interfaces take turns."""
    seconds: Counter[str] = Counter()
    chosen[BASE](turns[0])  # the first long text also pays for the memory that the others find
    for number, texts in enumerate(turns):
        for name in random.Random(number).sample(list(chosen), len(chosen)):
            seconds[name] += chosen[name](texts)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--model", default="ontogum")
    parser.add_argument("--only", default="", metavar="PATTERN", help="time only the rows that match")
    arguments = parser.parse_args()
    articles = (own.text for own in fastcoref.read(arguments.data / "wikipedia/articles/part-01.jsonl.gz"))
    usual = [list(islice(articles, ARTICLES_A_TURN)) for _ in range(N_TURNS)]
    kinds = {
        "12 words": [list(short_records(own[: len(own) // 2])) for own in usual],
        "Articles": usual,
        f"{ARTICLES_A_TURN} articles as one text": [["\n\n".join(own)] for own in usual],
    }
    resolver = fastcoref.load(arguments.model)
    with service(resolver) as serve:
        everything = timers(resolver, serve).items()
        chosen = {name: own for name, own in everything if name == BASE or re.search(arguments.only, name)}
        seconds_of(chosen, [usual[0][:3]])  # imports, and the service's worker
        columns = [seconds_of(chosen, turns) for turns in kinds.values()]
    words = [sum(len(text.split()) for texts in turns for text in texts) for turns in kinds.values()]
    rows = [[name, *(own[BASE] / own[name] for own in columns)] for name in chosen]
    rows[0] = [
        f"{BASE}, words a second",
        *(f"{n / own[BASE]:,.0f}" for n, own in zip(words, columns, strict=True)),
    ]
    print_table(f"% of the speed of {BASE}", " | ".join(["Interface", *kinds]), rows)


if __name__ == "__main__":
    main()
