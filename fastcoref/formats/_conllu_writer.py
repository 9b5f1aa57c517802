"""Writing CoNLL-U: the source's own lines where there are any, with new `Entity=` brackets."""

from fastcoref._document import Document, Source
from fastcoref.formats import _conllu
from fastcoref.formats._base import Options, line_end_of, split_line_end, terminated
from fastcoref.formats._columns import cell, require_nesting, require_tokens, token_speakers
from fastcoref.formats._conllu import ENTITY_FIELDS, MISC, NEW_DOCUMENT, Layout
from fastcoref.formats._entities import WRITTEN_FIELDS, entity_brackets

# Bridging and split antecedents name the entities that are being replaced.
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


def render(document: Document, position: int, options: Options) -> str:
    source = document.source
    if source is None or source.format != "conllu" or source.layout.sentences != document.sentences:
        source = _new_source(document, position)
    layout: Layout = source.layout
    lines = terminated(source.lines)
    if document.clusters is not None and (
        source is not document.source or _conllu.entities_as_read(document) is None
    ):
        _replace_entities(lines, layout, document, position)
        lines = [line for line in lines if not ENTITY_FIELDS.match(line)]
        fields = WRITTEN_FIELDS
    else:
        fields = layout.entity_fields if any("Entity=" in line for line in lines) else ""

    line_end = line_end_of(source.lines)
    header = next((offset + 1 for offset, line in enumerate(lines) if NEW_DOCUMENT.match(line)), 0)
    if position and not header:
        lines.insert(0, f"# newdoc{line_end}")
        header = 1
    if fields and not any(ENTITY_FIELDS.match(line) for line in lines):
        lines.insert(header, f"# global.Entity = {fields}{line_end}")
    if lines[-1].strip():
        lines.append(line_end)
    return "".join(lines)


def _replace_entities(lines: list[str], layout: Layout, document: Document, position: int) -> None:
    require_nesting(document)
    # CorefUD wants ids that are unique in the whole file.
    brackets = entity_brackets(document, list(layout.nodes.values()), f"d{position + 1}" if position else "")
    for offset, node in layout.nodes.items():
        content, line_end = split_line_end(lines[offset])
        columns = content.rstrip(" ").split("\t")
        misc = [i for i in columns[MISC].split("|") if i not in ("", "_") and not i.startswith(_COREFERENCE)]
        if node in brackets:
            place = next((n for n, item in enumerate(misc) if item > "Entity="), len(misc))
            misc.insert(place, f"Entity={brackets[node]}")
        columns[MISC] = "|".join(misc) or "_"
        lines[offset] = "\t".join(columns) + line_end


def _new_source(document: Document, position: int) -> Source:
    """Lay a document out without its coreference."""
    sentences = require_tokens(document)
    size = sum(map(len, sentences))
    speakers, spacing, syntax = token_speakers(document), document.spacing or [" "] * size, document.syntax
    name = cell(document.id or "")
    if name and document.part:
        name += f"_{document.part}"
    lines = [f"# newdoc id = {name}" if name else "# newdoc"]
    # A sentence's id must be unique in the file, and a slash in it would name a parallel treebank's zone.
    stem = (f"d{position + 1}-" if position else "") + ("_".join(name.replace("/", " ").split()) or "s")
    layout = Layout(WRITTEN_FIELDS)
    first = 0
    for number, words in enumerate(filter(None, sentences), 1):
        if first and spacing[first - 1] == "\n\n":
            lines.append("# newpar")
        lines.append(f"# sent_id = {stem}-{number}")
        if speakers[first]:
            lines.append(f"# speaker = {cell(speakers[first])}")
        text = "".join(word + (spacing[index] and " ") for index, word in enumerate(words, first))
        lines.append(f"# text = {text.rstrip()}")
        for index, word in enumerate(words, first):
            tag, head, label = "_", 0, "_"
            if syntax is not None:
                tag, label = syntax.tags[index], syntax.labels[index]
                head = 0 if syntax.heads[index] == index else syntax.heads[index] - first + 1
            misc = "_" if spacing[index] else "SpaceAfter=No"
            layout.nodes[len(lines)] = (index, 0)
            lines.append(f"{index - first + 1}\t{word}\t_\t_\t{tag}\t_\t{head}\t{label}\t_\t{misc}")
        lines.append("")
        first += len(words)
    return Source("conllu", "", 1, [f"{line}\n" for line in lines], layout)
