"""Each stage's multiply-adds, and their rate as a share of the processor's peak on each vector path."""

import argparse
import subprocess
import tempfile
import time
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path

from tables import print_table

import fastcoref
from fastcoref._core.encoder.spans import TokenHeads
from fastcoref._core.encoder.states import States
from fastcoref._engine.encoder import EncoderScorer
from fastcoref._store.encoder_settings import EncoderSettings
from fastcoref._util.arrays import Arrays

N_ARTICLES = 100
STATES, HEADS, LINKS = STAGES = ("Words, states and tags", "Heads", "Boundaries, mentions and links")


def peaks() -> dict[str, float]:
    source = Path(__file__).with_name("peak.cpp")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["g++", "-std=c++17", "-O2", f"-I{source.parents[1] / 'csrc'}", source, "-o", f"{folder}/peak"],
            check=True,
        )
        lines = [own for _ in range(3) for own in subprocess.check_output([f"{folder}/peak"]).splitlines()]
    return dict(
        sorted((path.decode(), float(rate)) for path, rate in map(bytes.split, lines))
    )  # the best stays


def seen_tokens(arrays: Arrays, n_tokens: int) -> int:
    """A transformer's windows overlap."""
    window = len(arrays.get("encoder.places", ()))
    if not 0 < window < n_tokens:
        return n_tokens
    core = int(arrays["encoder.core"].item())
    return n_tokens + (n_tokens - 1) // core * (window - core)


def measured(name: str, path: str, texts: list[str]) -> tuple[Counter[str], Counter[str], int]:
    """Seconds and multiply-adds by stage, and the number of tokens. Only the products with weights count."""
    model = fastcoref.load(name)._model
    scorer = EncoderScorer.of(
        model.arrays, EncoderSettings(**model.metadata["encoder"]), model.front_end, path
    )
    seconds, n_tokens, n_candidates, n_links, n_seen = Counter[str](), 0, 0, 0, 0
    for text in texts:
        doc = model.front_end.read_text(text)
        heads, clock = TokenHeads(States(scorer.encoder, doc), scorer.spans), [time.process_time()]
        for step in (heads.states.arrays, heads.head_scores, partial(scorer.read(doc).score, heads)):
            made = step()
            clock.append(time.process_time())
        seconds.update({stage: clock[number + 1] - clock[number] for number, stage in enumerate(STAGES)})
        n_tokens, n_candidates = n_tokens + doc.n_tokens, n_candidates + len(made.head_scores)
        n_links, n_seen = n_links + len(made.link_scores), n_seen + seen_tokens(model.arrays, doc.n_tokens)
    products = Counter[str]()
    last_block = f"encoder.block{sum(name.endswith('.sharpness') for name in model.arrays) - 1}."
    for layer, weights in model.arrays.items():
        if (
            layer.startswith(("encoder.", "linker."))
            and layer.endswith(".weights")
            and ".relations." not in layer
        ):
            stage = STATES if layer.startswith("encoder.") else HEADS if ".head." in layer else LINKS
            is_of_tokens = stage != LINKS or ".edge_key." in layer
            n_rows = n_tokens if is_of_tokens else n_links if ".product." in layer else n_candidates
            is_of_windows = layer.startswith(("encoder.widen", "encoder.block")) and (
                not layer.startswith(last_block) or layer.endswith((".key.weights", ".value.weights"))
            )
            products[stage] += weights.size * (n_seen if is_of_windows else n_rows)
    return seconds, products, n_tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("models", nargs="*", default=["ontogum-small", "ontogum", "ontogum-large"])
    arguments = parser.parse_args()
    articles = fastcoref.read(arguments.data / "wikipedia/articles/part-00.jsonl.gz")
    texts = [own.text or "" for own in islice(articles, N_ARTICLES)]
    for path, peak in peaks().items():
        rows = []
        for name in arguments.models:
            seconds, products, n_tokens = measured(name, path, texts)
            rows += [
                [
                    name,
                    own,
                    f"{products[own] / n_tokens:,.0f}",
                    f"{1e6 * seconds[own] / n_tokens:.2f}",
                    products[own] / seconds[own] / peak,
                ]
                for own in STAGES
            ]
        title = f"With {path}, the peak is {peak / 1e9:.0f} billion a second"
        print_table(title, "Model | Stage | For each token | Microseconds | % of the peak", rows)


if __name__ == "__main__":
    main()
