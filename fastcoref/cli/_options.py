"""The options that several commands share. Each is a decorator."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from fastcoref.errors import ModelError

if TYPE_CHECKING:
    from fastcoref.formats._base import Options

_Function = Callable[..., Any]
_Decorator = Callable[[_Function], _Function]

OUTPUT_FORMATS = ("text", "jsonl", "json", "csv", "tsv", "parquet", "conll", "conllu")
_INPUT_FORMATS = (*OUTPUT_FORMATS, "ace", "gap", "brat", "webanno")
LOADING = ("model", "method", "solver", "gazetteer", "link_threshold")


def together(*options: _Decorator) -> _Decorator:
    def decorate(function: _Function) -> _Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def reading_options(given: dict[str, Any], *, annotations: bool = False) -> "Options":
    """From a command's parameters."""
    from fastcoref.formats._base import Options

    names = ("unit", "text_field", "encoding", "delimiter", "output_prefix", "markup")
    return Options(annotations=annotations, **{name: given[name] for name in names if name in given})


def probability(flag: str, help: str) -> _Decorator:
    return click.option(flag, type=float, metavar="P", callback=_checked_probability, help=help)


def _checked_probability(
    context: click.Context, option: click.Parameter, value: float | None
) -> float | None:
    if value is not None and not 0 <= value <= 1:  # click.FloatRange lets "nan" through
        raise click.BadParameter("give a number from 0 to 1")
    return value


def checked_model(context: click.Context, option: click.Parameter, value: str) -> str:
    """Refuse a name that means both a shipped model and a model file in the working folder."""
    is_given = context.get_parameter_source(option.name or "") is not click.core.ParameterSource.DEFAULT
    if is_given and os.path.isfile(value):
        from fastcoref._store.model_file import SHIPPED_MODELS, model_path, read_model

        if value in SHIPPED_MODELS:
            with suppress(ModelError):  # a file that is no model leaves no doubt
                read_model(os.path.abspath(value))
                raise click.BadParameter(
                    f"{value} is both a shipped model and a file here; write ./{value} or {model_path(value)}"
                )
    return value


def training(made: str) -> _Decorator:
    return together(
        click.argument("corpus", nargs=-1, required=True, metavar="TRAIN...", help="Files with clusters."),
        click.option(
            "--dev",
            multiple=True,
            metavar="FILE",
            help="A file to tune on; repeatable. Default: a tenth of TRAIN.",
        ),
        click.option("-o", "--output", required=True, metavar=made, help="The file to write."),
        click.option(
            "--singletons/--no-singletons",
            default=None,
            help="Keep entities of one mention. Default: as the corpus.",
        ),
        click.option(
            "--seed",
            type=click.IntRange(0),
            default=0,
            metavar="N",
            help="The same seed gives the same model on one machine's CPU.",
        ),
        click.option("-q", "--quiet", is_flag=True, help="Show no progress."),
    )


def _prepare_for_solver(context: click.Context, option: click.Parameter, value: str) -> str:
    """It comes before the other options, which may import NumPy and so start threads."""
    if value == "cbc" and context.obj["owns_process"] and context.command.name != "serve":
        from fastcoref.cli._ctrl_c import relay_ctrl_c

        relay_ctrl_c()
    return value


inputs = click.argument(
    "inputs", nargs=-1, metavar="[INPUT]...", help="Files, folders, or - (the default) for standard input."
)
input_format = click.option(
    "--from",
    "input_format",
    type=click.Choice(_INPUT_FORMATS),
    help="The input's format, where its name does not tell.",
)
reading = together(
    click.option(
        "--unit",
        type=click.Choice(["text", "sentences"]),
        help="The field to read in JSON records that have both.",
    ),
    click.option(
        "--text-field", metavar="NAME", help='The key or column that holds the text, if not "text".'
    ),
    click.option("--encoding", metavar="NAME", help="The input's encoding, if not UTF-8, such as cp1252."),
    click.option(
        "--delimiter", metavar="CHAR", help="What parts a table's cells, if its header does not tell."
    ),
)
model = click.option(
    "--model",
    default="ontogum",
    metavar="MODEL",
    callback=checked_model,
    help="A shipped model's name, or a path.",
)
loading = together(
    model,
    click.option(
        "--method", default="joint", metavar="METHOD", help="joint, pipeline, copa, copa-paper or mentions."
    ),
    click.option(
        "--solver",
        default="auto",
        metavar="SOLVER",
        is_eager=True,
        callback=_prepare_for_solver,
        help="The ILP solver: auto or cbc.",
    ),
    click.option("--gazetteer", metavar="FILE", help="More titles, from `gazetteer build`."),
    probability("--link-threshold", "Cut links of lower confidence."),
)
syntax = click.option(
    "--syntax",
    type=click.Choice(["predicted", "given"]),
    default="predicted",
    help="Parse the input, or take a CoNLL-U file's own tags and trees.",
)
markup = click.option(
    "--markup",
    type=click.Choice(["markdown", "html", "subtitles", "none"], case_sensitive=False),
    help="How the texts are marked up, if not as their files' endings say.",
)
workers = click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="The number of cores to use, if not all."
)
response_field = click.option(
    "--response-field", metavar="NAME", help="The response's clusters, if it has several fields."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
scoring = together(
    click.option(
        "--match",
        type=click.Choice(["exact", "head"]),
        default="exact",
        help="Match mentions by their whole span or their head.",
    ),
    click.option("--singletons/--no-singletons", default=True, help="Whether clusters of one mention count."),
    as_json,
)
