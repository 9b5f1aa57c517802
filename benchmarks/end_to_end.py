"""Accuracy, speed, start-up time, memory and each stage's share of the time, as Markdown tables."""

import argparse
from importlib.util import find_spec
from pathlib import Path

import fastcoref

SYSTEMS = {
    "large": ("ontogum-large", "joint"),
    "medium": ("ontogum", "joint"),
    "medium, pipeline": ("ontogum", "pipeline"),
    "small": ("ontogum-small", "joint"),
    "sparse": ("ontogum-sparse", "joint"),
    "COPA": ("ontogum-sparse", "copa"),
}
STAGE_SHARE = 4  # the stages are timed on every fourth article


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument(
        "--test", action="store_true", help="also score OntoGUM test, which is only for reports"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw dev F1 against speed, as SVG or PNG")
    parser.add_argument("--system", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--articles", type=int, metavar="N", help="time only the first N articles")
    arguments = parser.parse_args()
    for name in ("benchmark", "gum", "gap", "winobias", "wikipedia"):
        if not (arguments.data / name).is_dir():
            parser.error(f"{arguments.data} has no {name}/; give the folder of corpora")
    if arguments.articles is not None and arguments.articles < 1:
        parser.error("--articles must be at least 1")
    if arguments.plot and not (arguments.plot.parent.is_dir() and arguments.plot.suffix in (".svg", ".png")):
        parser.error("--plot must name a .svg or .png file in a folder that exists")
    if not find_spec("spacy") or (arguments.plot and not find_spec("matplotlib")):
        parser.error('spaCy or Matplotlib is missing; run pip install ".[benchmark]"')
    if not find_spec("en_core_web_sm"):
        parser.error("spaCy's model is missing; run python -m spacy download en_core_web_sm")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    # Only now, so that a missing extra is reported clearly.
    import accuracy
    import speed
    from command_costs import report_costs
    from stages import report_stages

    data, systems = arguments.data, {name: SYSTEMS[name] for name in arguments.system}
    resolvers = {name: fastcoref.load(model, method=method) for name, (model, method) in systems.items()}
    scores = accuracy.report_ontogum(resolvers, data, test=arguments.test)
    accuracy.report_gum(systems, data)
    accuracy.report_gap(resolvers, data)
    accuracy.report_winobias(resolvers, data)

    texts = speed.read_articles(data)[: arguments.articles]
    turns = speed.compare(texts, resolvers)
    speed.report(turns)
    report_costs(texts, resolvers)
    report_stages(texts[::STAGE_SHARE], systems)
    if arguments.plot:
        from frontier import draw

        draw(arguments.plot, scores, {name: speed.times_peer(turns, name) for name in systems})


if __name__ == "__main__":
    try:
        main()
    except fastcoref.FastcorefError as error:
        raise SystemExit(f"error: {error}") from None
