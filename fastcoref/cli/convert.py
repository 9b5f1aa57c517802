"""`fastcoref convert`"""

import sys
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

import click

import fastcoref
from fastcoref._document import Document
from fastcoref._util.paths import check_outputs
from fastcoref.cli import _options
from fastcoref.cli._corpora import annotated_documents, parse_aloud
from fastcoref.cli._output import Screen
from fastcoref.cli._terminal import tell
from fastcoref.corpus._reads import files_read
from fastcoref.errors import UsageError
from fastcoref.formats import _registry
from fastcoref.formats._base import Format, Options
from fastcoref.formats._conllu import entities_as_read
from fastcoref.formats._files import open_output
from fastcoref.formats._records import ID_KEYS
from fastcoref.formats._registry import ACE, CONLL, CONLLU, CSV, TEXT, TSV
from fastcoref.formats._table import becomes_text
from fastcoref.formats._writer import Writer


@click.command()
@click.argument("path", metavar="INPUT", help="A file, or - for standard input.")
@click.option(
    "-o", "--output", "output_path", default="-", metavar="OUTPUT", help="A file, or - for standard output."
)
@_options.input_format
@click.option(
    "--to",
    "output_format",
    type=click.Choice(_options.OUTPUT_FORMATS),
    help="The output's format, where its name does not tell.",
)
@click.option(
    "--align", "key", metavar="KEY", help="Write the key's tokens, with the clusters of INPUT's raw text."
)
@_options.reading
def convert(path: str, output_path: str, output_format: str | None, key: str | None, **given: Any) -> None:
    """Write a file's documents and clusters in another format or compression."""
    options, input_format = _options.reading_options(given, annotations=True), given["input_format"]
    check_outputs([output_path], files_read([path], input_format))
    if key is not None:
        return _write_aligned(
            key, annotated_documents([path], input_format, options), output_path, output_format
        )
    sources = _registry.Sources(path, input_format, options)
    first = list(islice(sources, 1))  # which settles the input's format
    target = _target(output_format, output_path, sources.format, path)
    on_terminal = output_path == "-" and sys.stdout.isatty()
    left_out: dict[str, None] = {}
    with open_output(output_path) as stream:
        writer = Writer(Screen().stream(target) if on_terminal else stream, target, options)
        for source in chain(first, sources):
            document = parse_aloud(source, options)
            writer.write(document)
            if target is not sources.format:
                left_out |= dict.fromkeys(_left_out(document, sources.format, target))
        writer.close(sources)
    if left_out:
        tell(f"note: {target.name} has no place for {', '.join(islice(left_out, 20))}")


def _write_aligned(
    key: str, response: Iterable[Document], output_path: str, output_format: str | None
) -> None:
    keys = list(annotated_documents([key], None, Options()))
    sources = [own.source for own in keys if own.source]
    if not sources:
        raise UsageError(f"the key {key} holds no documents")
    check_outputs([output_path], files_read(own.path for own in sources))
    target = _target(output_format, output_path, _registry.FORMATS[sources[0].format], sources[0].path)
    fastcoref.write(fastcoref.align(keys, response), output_path, format=target.name)


def _target(asked: str | None, output_path: str, origin: Format, path: str) -> Format:
    if asked is not None:
        return _registry.format_named(asked)
    named = _registry.format_of_ending(output_path)
    if named is ACE:
        raise UsageError("ACE can be read but not written; write JSON Lines instead")
    if named is None and output_path != "-":
        raise UsageError(f"the name {output_path} does not tell a format; give one with --to")
    return TEXT if named is TEXT else _registry.output_format(output_path, origin, path)


def _left_out(document: Document, origin: Format, target: Format) -> list[str]:
    """What a document loses besides its text, id, speakers and clusters, which every conversion keeps."""
    lost = []
    if not target.holds_records:
        kept = [key for key in ID_KEYS if str(document.fields.get(key)) == document.id]
        kept += ["part"] * (document.part is not None) + ["speakers"] * ("speakers" in document.hints)
        lost += [f"the field {name!r}" for name in document.fields if name not in kept]
    if target in (CSV, TSV):
        lost += [
            f"the type of {name!r}" for name, value in document.fields.items() if becomes_text(name, value)
        ]
    if origin in (CONLL, CONLLU):
        lost.append("the other columns and comments")
    if target is not CONLLU and (document.heads or document.entity_types):
        lost.append("heads and entity types")
    if target is not CONLLU and document.split_antecedents:
        lost.append("split antecedents")
    mentions = (mention for entity in entities_as_read(document) or () for mention in entity)
    if any(mention.part_count > 1 or mention.span() is None for mention in mentions):
        lost.append("empty mentions, or the further parts of discontinuous ones")
    return lost
