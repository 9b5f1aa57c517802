"""`fastcoref info`"""

import json
import platform
from collections.abc import Iterator, Mapping
from typing import Any

import click

import fastcoref
from fastcoref.cli import _options
from fastcoref.cli._terminal import neutralise


@click.command()
@_options.model
@_options.as_json
def info(model: str, as_json: bool) -> None:
    """Describe this installation and a model."""
    facts = {
        "version": fastcoref.__version__,
        "python": platform.python_version(),
        "platform": platform.platform(),
        **fastcoref.load(model).info,
    }
    print(json.dumps(facts) if as_json else neutralise("\n".join(_outline(facts))))


def _outline(facts: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        if isinstance(value, Mapping):
            yield f"{indent}{name}:"
            yield from _outline(value, indent + "  ")
        else:
            yield f"{indent}{name}: {value if isinstance(value, str) else json.dumps(value)}"
