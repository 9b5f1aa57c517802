"""Writing CoNLL-U. The source's own lines serve for whatever the document has not changed."""

from dataclasses import replace
from urllib.parse import quote

from fastcoref._document import Document, Source, Span, Syntax
from fastcoref.errors import InputError
from fastcoref.formats import _conllu
from fastcoref.formats._base import DEFAULTS, Options, line_end_of, require_spans, split_line_end, terminated
from fastcoref.formats._columns import cell, require_nesting, require_tokens, teller_of, token_speakers
from fastcoref.formats._conllu import (
    DEPREL,
    DEPS,
    ENTITY_FIELDS,
    HEAD,
    ID,
    MISC,
    NEW_DOCUMENT,
    SENTENCE_ID,
    SPEAKER,
    TEXT,
    XPOS,
    AsRead,
    Layout,
)
from fastcoref.formats._entities import WRITTEN_FIELDS, entity_brackets, split_links, split_spans
from fastcoref.formats._tags import universal_tag
from fastcoref.formats._trees import Tree, parsed, syntax_of

# Bridging and split antecedents name the entities that are being replaced.
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=", "coref_chains=")


def render(document: Document, position: int, options: Options) -> str:
    source = _usable_source(document)
    is_new = source is None
    if is_new:
        require_tokens(document)
    _require_whole(document)
    speakers = token_speakers(document)
    if source is None:
        document = replace(document, syntax=document.syntax or syntax_of(parsed(document)))
        source = _new_source(document, position)
    layout: Layout = source.layout
    assert layout.as_read is not None
    lines, line_end = terminated(source.lines), line_end_of(source.lines)
    if is_new or document.clusters is None or _conllu.entities_as_read(document) is None:
        _replace_entities(lines, layout, document, position)
        fields = "" if document.clusters is None else WRITTEN_FIELDS
    else:
        is_declared = any(map(ENTITY_FIELDS.match, lines))
        fields = layout.entity_fields if not is_declared and any("Entity=" in x for x in lines) else ""
    if document.syntax != layout.as_read.syntax:
        _replace_syntax(lines, layout, document.syntax or syntax_of(parsed(document)))
    if tuple(speakers) != layout.as_read.speakers:
        _replace_speakers(lines, layout, speakers)
    name = _name(document)
    if gone := {*layout.as_read.speakers, layout.as_read.id} - {*speakers, name, "", None}:
        _drop_comments(lines, gone)
    is_renamed = name != (layout.as_read.id or "")
    if is_renamed:
        _replace_name(lines, name, position)

    lines = list(filter(None, lines))
    header = next((offset + 1 for offset, line in enumerate(lines) if NEW_DOCUMENT.match(line)), 0)
    if not header and (position or is_renamed):
        lines.insert(0, _new_document(name) + line_end)
        header = 1
    if fields:
        lines.insert(header, f"# global.Entity = {fields}{line_end}")
    if lines[-1].strip():
        lines.append(line_end)
    return "".join(lines)


def _require_whole(document: Document) -> None:
    size, syntax = len(document._words()), document.syntax
    lists = {"spacing": document.spacing} | ({} if syntax is None else vars(syntax))
    for name, values in lists.items():
        if values is not None and len(values) != size:
            raise InputError(
                f"{document._label()} has {size} tokens, but {len(values)} of {name}; "
                "after changing the tokens, correct `syntax` and `spacing` or set them to None"
            )


def _usable_source(document: Document) -> Source | None:
    """The document's own lines, if they still hold its text."""
    source = document.source
    if source is None or source.format != "conllu":
        return None
    if source.layout.as_read is None:
        source = _conllu.parse(source, DEFAULTS).source
        assert source is not None
    layout = source.layout
    is_same = layout.sentences == document.sentences and document.spacing in (None, layout.as_read.spacing)
    return source if is_same else None


def _name(document: Document) -> str:
    name = cell("" if document.id is None else document.id)
    return f"{name}_{document.part}" if name and document.part else name


def _new_document(name: str) -> str:
    return f"# newdoc id = {name}" if name else "# newdoc"


def _sentence_id(name: str, position: int, number: int) -> str:
    """It must be unique in the file, and a slash in it would name a parallel treebank's zone."""
    stem = "_".join(name.replace("/", " ").split()) or "s"
    return f"# sent_id = {f'd{position + 1}-' if position else ''}{stem}-{number}"


def _with_columns(line: str, values: dict[int, str]) -> str:
    content, line_end = split_line_end(line)
    return "\t".join(values.get(n, column) for n, column in enumerate(content.split("\t"))) + line_end


def _with_misc(line: str, removed: tuple[str, ...], added: str | None) -> str:
    content, line_end = split_line_end(line)
    columns = content.split("\t")
    misc = [
        item
        for item in columns[MISC].rstrip(" ").split("|")
        if item not in ("", "_") and not item.startswith(removed)
    ]
    if added is not None:
        misc.insert(next((n for n, item in enumerate(misc) if item > added), len(misc)), added)
    return "\t".join([*columns[:MISC], "|".join(misc) or "_"]) + line_end


def _replace_entities(lines: list[str], layout: Layout, document: Document, position: int) -> None:
    require_nesting(document)
    require_spans(document, [list(split_spans(document))])
    # CorefUD wants ids that are unique in the whole file.
    prefix = f"d{position + 1}" if position else ""
    brackets = entity_brackets(document, _head_words(document), list(layout.nodes.values()), prefix)
    splits = split_links(document, prefix)
    for offset, line in enumerate(lines):
        if (node := layout.nodes.get(offset)) is not None:
            added = f"Entity={brackets[node]}" if node in brackets else None
            if added or not line.endswith(("\t_\n", "\tSpaceAfter=No\n")):  # as most do, which stay
                lines[offset] = _with_misc(line, _COREFERENCE, added)
            if node in splits:
                lines[offset] = _with_misc(lines[offset], (), f"SplitAnte={splits[node]}")
        elif ENTITY_FIELDS.match(line):
            lines[offset] = ""


def _head_words(document: Document) -> dict[Span, int]:
    """CorefUD requires one word. Where the document gives none or several, the tree decides."""
    spans = [*(span for cluster in document.clusters or () for span in cluster), *split_spans(document)]
    heads = {span: document.heads.get(span, span) for span in spans}
    for span, (start, end) in heads.items():
        if not span[0] <= start < end <= span[1]:
            raise InputError(f"{document._label()}: the head {start, end} is outside its mention {span}")
    if all(end - start == 1 for start, end in heads.values()):
        return {span: start for span, (start, _) in heads.items()}
    tree = Tree(document.syntax or syntax_of(parsed(document)))
    return {span: tree.head(head) for span, head in heads.items()}


def _words(layout: Layout) -> list[tuple[int, int]]:
    """Each word's line offset and index."""
    return [(offset, word) for offset, (word, empty) in layout.nodes.items() if not empty]


def _replace_syntax(lines: list[str], layout: Layout, syntax: Syntax) -> None:
    for offset, word in _words(layout):
        number, head = int(lines[offset].split("\t")[ID]), syntax.heads[word]
        values = {XPOS: syntax.tags[word], DEPREL: syntax.labels[word], DEPS: "_"}
        values[HEAD] = str(0 if head == word else number + head - word)
        lines[offset] = _with_columns(lines[offset], values)


def _replace_speakers(lines: list[str], layout: Layout, speakers: list[str]) -> None:
    """A sentence has its first word's speaker, and a word of another's says so itself."""
    for offset, line in enumerate(lines):
        if SPEAKER.match(line):
            lines[offset] = ""
    usual = ""
    for offset, word in _words(layout):
        speaker, is_first = cell(speakers[word]), lines[offset].startswith("1\t")
        usual = speaker if is_first else usual
        added = None if speaker == usual else f"Speaker={quote(speaker, safe=' #') or '_'}"
        lines[offset] = _with_misc(lines[offset], ("Speaker=",), added)
        if is_first and speaker:
            while offset and lines[offset - 1][:1].isdecimal():  # a range or an empty node may come first
                offset -= 1
            lines[offset] = f"# speaker = {speaker}{line_end_of([lines[offset]])}{lines[offset]}"


def _drop_comments(lines: list[str], gone: set[str | None]) -> None:
    """Comments such as `# addressee` repeat the names that the document no longer has."""
    tells = teller_of(gone)
    for offset, line in enumerate(lines):
        is_kept = any(kind.match(line) for kind in (NEW_DOCUMENT, SENTENCE_ID, TEXT, SPEAKER, ENTITY_FIELDS))
        if line.startswith("#") and not is_kept and tells(line.partition("=")[2] or line):
            lines[offset] = ""


def _replace_name(lines: list[str], name: str, position: int) -> None:
    number = 0
    for offset, line in enumerate(lines):
        if NEW_DOCUMENT.match(line):
            lines[offset] = _new_document(name) + line_end_of([line])
        elif SENTENCE_ID.match(line):
            number += 1
            lines[offset] = _sentence_id(name, position, number) + line_end_of([line])


def _new_source(document: Document, position: int) -> Source:
    """Lay a document out without its coreference and speakers."""
    syntax, name, size = document.syntax, _name(document), len(document._words())
    assert syntax is not None
    spacing = document.spacing or [" "] * size
    lines = [_new_document(name)]
    layout = Layout(WRITTEN_FIELDS, as_read=AsRead(name, ("",) * size, syntax, spacing))
    first = 0
    for number, words in enumerate(filter(None, document.sentences or ()), 1):
        if first and spacing[first - 1] == "\n\n":
            lines.append("# newpar")
        lines.append(_sentence_id(name, position, number))
        text = "".join(word + (spacing[index] and " ") for index, word in enumerate(words, first))
        lines.append(f"# text = {text.rstrip()}")
        for index, word in enumerate(words, first):
            tag, label = syntax.tags[index], syntax.labels[index]
            head = 0 if syntax.heads[index] == index else syntax.heads[index] - first + 1
            tags, misc = f"{universal_tag(tag, label)}\t{tag}", "_" if spacing[index] else "SpaceAfter=No"
            layout.nodes[len(lines)] = (index, 0)
            lines.append(f"{index - first + 1}\t{word}\t_\t{tags}\t_\t{head}\t{label}\t_\t{misc}")
        lines.append("")
        first += len(words)
    return Source("conllu", "", 1, [f"{line}\n" for line in lines], layout)
