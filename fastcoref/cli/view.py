"""`fastcoref view`"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

import fastcoref
from fastcoref._document import Document
from fastcoref._util.paths import check_outputs
from fastcoref.cli import _options
from fastcoref.cli._inputs import Inputs
from fastcoref.cli._terminal import tell
from fastcoref.corpus._contents import refuse_to_lose_text
from fastcoref.corpus._search import Search
from fastcoref.formats._base import Options
from fastcoref.formats._files import open_output


@click.command()
@_options.inputs
@click.option("-o", "--output", default="-", metavar="PAGE", help="An HTML file, or - for standard output.")
@click.option(
    "--max-documents", type=click.IntRange(1), default=50, metavar="N", help="Show only the first N."
)
@click.option("--gold/--no-gold", default=True, help="Whether to mark differences from the input's clusters.")
@click.option("--response", metavar="FILE", help="Show this resolver's clusters for the inputs, not our own.")
@_options.response_field
@_options.input_format
@_options.reading
@_options.markup
@_options.loading
@_options.syntax
def view(output: str, max_documents: int, gold: bool, response: str | None, **given: Any) -> None:
    """Resolve documents, and write a web page that shows their clusters."""
    from fastcoref._view.content import content_of  # `--help` starts sooner without these
    from fastcoref._view.page import page_of

    options = replace(_options.reading_options(given), annotations=gold)
    inputs = Inputs(given, options)
    answers = Search([response], (), any_ending=True, input_format=None, avoid=None).files if response else []
    check_outputs([output], [*inputs.files_read(), *(found.path for found in answers)])
    refuse_to_lose_text(output)
    resolver = fastcoref.load(**{name: given[name] for name in _options.LOADING})
    contents, notes = list[dict[str, Any]](), []
    for key, found in _pairs(inputs, response, given["response_field"], options):
        if len(contents) == max_documents:
            notes.append(f"The input has more documents than the {max_documents} shown; see --max-documents.")
            break
        with inputs.guarding(key):
            if found is None:
                [result] = resolver.resolve_many([key], syntax=given["syntax"])
            else:
                result = fastcoref.Resolution._of_clusters(replace(key, clusters=found.clusters))
            contents.append(content_of(result._shown(), (key.clusters or False) if gold else False))
    if inputs.failures and not contents:
        sys.exit(1)
    if inputs.failures:
        notes.append(f"{inputs.failures} of the documents or files could not be used, and are left out.")
    elif not contents:
        notes.append("The input holds no documents.")
    with open_output(output) as stream:
        stream.write(page_of(contents, notes).encode())
    for note in notes:
        tell(f"note: {note}")
    if inputs.failures:
        sys.exit(1)


def _pairs(
    inputs: Inputs, response: str | None, field: str | None, options: Options
) -> Iterator[tuple[Document, Document | None]]:
    if response is None:
        yield from ((document, None) for document in inputs.documents())
        return
    from fastcoref.cli._corpora import annotated_documents
    from fastcoref.evaluation._alignment import compare_content
    from fastcoref.evaluation._scorer import paired

    answers = annotated_documents([response], None, replace(options, annotations=True))
    for pair in paired(inputs.documents(), answers, field)[0]:
        compare_content(*pair)
        yield pair
