"""Writes invented documents as ACE's pair of files."""

from xml.sax.saxutils import escape

HEADER = "<DOC>\n<DOCID> invented </DOCID>\n<TEXT>\n"
HEADER_TEXT = "\n invented \n\n"  # what is left of it without the tags


def write_ace(stem, text, entities, drift=0):
    """`entities` holds `(type, [(extent, head), ...])`, in characters of `text`, end exclusive."""

    def quote(part, span):
        start, end = (offset + len(HEADER_TEXT) + drift for offset in span)
        words = escape(text[slice(*span)].replace("&amp;", "&"))
        return f'<{part}><charseq START="{start}" END="{end - 1}">{words}</charseq></{part}>'

    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">']
    lines.append(f'<source_file URI="{stem.name}.sgm" TYPE="text"><document DOCID="{stem.name}">')
    for number, (entity_type, mentions) in enumerate(entities):
        lines.append(f'<entity ID="E{number}" TYPE="{entity_type}">')
        for rank, (extent, head) in enumerate(mentions):
            parts = quote("extent", extent) + quote("head", head)
            lines.append(f'<entity_mention ID="E{number}-{rank}">{parts}</entity_mention>')
        lines.append("</entity>")
    lines.append("</document></source_file>\n")
    stem.with_suffix(".sgm").write_bytes(f"{HEADER}{text}\n</TEXT>\n</DOC>\n".encode())
    path = stem.with_suffix(".apf.xml")
    path.write_bytes("\n".join(lines).encode())
    return path
