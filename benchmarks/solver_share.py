"""How many Wikipedia articles need CBC under solver="auto", and how many are solved to proven optimality."""

import argparse
from pathlib import Path

import fastcoref
from fastcoref._engine.stages import run_stages
from fastcoref._store.model_file import SHIPPED_MODELS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    models = {name: fastcoref.load(name)._model for name in SHIPPED_MODELS}
    n_articles, n_cbc, n_unproven = 0, dict.fromkeys(models, 0), dict.fromkeys(models, 0)
    for path in sorted((parser.parse_args().data / "wikipedia" / "articles").glob("*.jsonl.gz")):
        for article in fastcoref.read(path):
            n_articles += 1
            doc = models["ontogum"].front_end.read_text(
                article.text or ""
            )  # the models share their front end
            for name, model in models.items():
                found = run_stages(model.scorer.read(doc), model.decoder).linked
                n_cbc[name] += found.used_cbc
                n_unproven[name] += not found.optimal
    for name in models:
        print(
            f"{name}: of {n_articles:,} articles, {n_cbc[name]} needed CBC, {n_unproven[name]} are unproven"
        )


if __name__ == "__main__":
    main()
