"""Each stage's multiply-adds, and their rate as a share of the processor's peak with AVX2."""

import argparse
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from tables import print_table

import fastcoref
from fastcoref._engine.encoder import EncoderScorer
from fastcoref._store.encoder_settings import EncoderSettings

STATES, HEADS, LINKS = STAGES = ("Words, states and tags", "Heads", "Boundaries, mentions and links")


def peak() -> float:
    source = Path(__file__).with_name("peak.cpp")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["g++", "-std=c++17", "-O2", f"-I{source.parents[1] / 'csrc'}", source, "-o", f"{folder}/peak"],
            check=True,
        )
        return max(float(subprocess.check_output([f"{folder}/peak"])) for _ in range(3))


def measured(name: str, texts: list[str]) -> tuple[Counter[str], Counter[str], int]:
    """Seconds and multiply-adds by stage, and the number of tokens. Only the products of layers count."""
    model = fastcoref.load(name)._model
    scorer = EncoderScorer.of(
        model.arrays, EncoderSettings(**model.metadata["encoder"]), model.front_end, "avx2"
    )
    seconds, n_tokens, n_candidates, n_links = Counter[str](), 0, 0, 0
    for text in texts:
        reading = scorer.read(doc := model.front_end.read_text(text))
        heads, clock = reading.heads(), [time.process_time()]
        for step in (heads.states.arrays, heads.head_scores, lambda: reading.score(heads)):  # noqa: B023
            made = step()
            clock.append(time.process_time())
        seconds.update({stage: clock[number + 1] - clock[number] for number, stage in enumerate(STAGES)})
        n_tokens, n_candidates = n_tokens + doc.n_tokens, n_candidates + len(made.head_scores)
        n_links += len(made.link_scores)
    products = Counter[str]()
    for layer, weights in model.arrays.items():
        if layer.startswith(("encoder.", "linker.")) and layer.endswith(".weights"):
            stage = STATES if layer.startswith("encoder.") else HEADS if ".head." in layer else LINKS
            is_of_tokens = stage != LINKS or ".edge_key." in layer
            products[stage] += weights.size * (
                n_tokens if is_of_tokens else n_links if ".product." in layer else n_candidates
            )
    return seconds, products, n_tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    texts = [
        own.text or ""
        for own in fastcoref.read(parser.parse_args().data / "wikipedia/articles/part-00.jsonl.gz")
    ]
    best, rows = peak(), []
    for name in ("ontogum", "ontogum-small"):
        seconds, products, n_tokens = measured(name, texts)
        rows += [
            [name, own, f"{products[own] / n_tokens:,.0f}", products[own] / seconds[own] / best]
            for own in STAGES
        ]
    print_table(
        f"The peak is {best / 1e9:.0f} billion a second",
        "Model | Stage | For each token | % of the peak",
        rows,
    )


if __name__ == "__main__":
    main()
