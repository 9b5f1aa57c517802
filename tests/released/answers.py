"""What an object answers through public names, as JSON. `make.py` stores this, and the tests ask again."""

import json
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import fastcoref

FIRST_THRESHOLD = 0.5  # the default of 0.1.0, which the changelog tells its users to pass
METHODS = ("joint", "pipeline", "copa", "copa-paper", "mentions")
MENTION = "text start end token_start token_end head kind sentence speaker confidence".split()  # noqa: SIM905


def plain(value):
    """`repr` keeps a Decimal, a date or bytes apart from a string that looks the same."""
    return json.loads(json.dumps(value, default=repr))


def span(mention):
    return None if mention is None else (mention.start, mention.end)


def of_mention(mention):
    return {name: getattr(mention, name) for name in MENTION} | {"antecedent": span(mention.antecedent)}


def of_cluster(cluster):
    return {
        "id": cluster.id,
        "main": span(cluster.main),
        "entity_type": cluster.entity_type,
        "mentions": [of_mention(mention) for mention in cluster.mentions],
    }


def of_replacement(made):
    own = {name: getattr(made, name) for name in ("text", "new_start", "new_end", "confidence")}
    return own | {"mention": span(made.mention), "source": span(made.source)}


def of_rewriting(result):
    return {
        "rewrite": result.rewrite(min_confidence=FIRST_THRESHOLD),
        "rewrite_all": result.rewrite(min_confidence=0, nominals=True),
        "replacements": [of_replacement(made) for made in result.replacements(min_confidence=0)],
    }


def of_evidence(evidence):
    return evidence.relation, evidence.weight, [span(mention) for mention in evidence.mentions]


def of_error(error):
    return error and (type(error).__name__, str(error))


def of_document(document):
    syntax = document.syntax
    own = ("text", "sentences", "id", "part", "clusters", "spacing")
    return {name: getattr(document, name) for name in own} | {
        "syntax": syntax and (syntax.tags, syntax.heads, syntax.labels),
        **{name: [*getattr(document, name).items()] for name in ("hints", "heads", "entity_types", "fields")},
    }


def of_result(result, *, explain=False):
    answer = {
        "text": result.text,
        "tokens": result.tokens,
        "sentences": result.sentences,
        "spans": result.spans(),
        "token_spans": result.token_spans(),
        "clusters": [of_cluster(cluster) for cluster in result.clusters],
        "to_records": result.to_records(),
        "to_document": of_document(result.to_document()),
        **of_rewriting(result),
        "optimal": result.optimal,
        "error": of_error(result.error),
    }
    if explain:
        answer["explain"] = [[of_evidence(item) for item in result.explain(c)] for c in result.clusters]
    return answer


def of_record(result):
    """Only what a JSON record settles. The default model, which may change, supplies the rest."""
    document = result.to_document()
    return {
        "text": result.text,
        "spans": result.spans(),
        "optimal": result.optimal,
        "document": (document.id, document.part, document.sentences, document.clusters),
        "speakers": [[mention.speaker for mention in cluster.mentions] for cluster in result.clusters]
        if document.hints.get("speakers")
        else None,
    }


def of_prediction(prediction):
    spans = prediction.get_clusters(as_strings=False)
    return {
        "text": prediction.text,
        "text_idx": prediction.text_idx,
        "strings": prediction.get_clusters(),
        "spans": spans,
        "logit": prediction.get_logit(*spans[0][:2]),
    }


def of_spacy_doc(doc):
    groups = [
        (name, [(s.start_char, s.end_char) for s in group], group.attrs["main"], group.attrs["entity_type"])
        for name, group in sorted(doc.spans.items())
    ]
    return {"text": doc.text, "groups": groups, "resolved_text": doc._.resolved_text}


def written(items, ending):
    """What `write` gives: JSON and Parquet by their exact values, and the other formats by their text."""
    with TemporaryDirectory() as folder:
        path = Path(folder, f"out{ending}")
        fastcoref.write(items, path)
        if ending == ".parquet":
            import pyarrow.parquet

            table = pyarrow.parquet.read_table(path)
            columns = [(field.name, str(field.type), table[field.name].to_pylist()) for field in table.schema]
            return {"columns": columns, "origin": table.schema.metadata[b"origin"]}
        content = path.read_bytes().decode()
    if ending not in (".json", ".jsonl"):
        return content
    values = [content] if ending == ".json" else content.splitlines()
    return [json.loads(value, parse_float=Decimal, object_pairs_hook=list) for value in values]


def of_file(documents, results, ending):
    return {
        "documents": [of_document(document) for document in documents],
        "results": [of_result(result) for result in results],
        "written_documents": written(documents, ending),
        "written_results": written(results, ending),
    }


def of_named(cluster):
    return of_cluster(cluster) | {"name": cluster.name, "aliases": [*cluster.aliases.items()]}


def of_quotation(quotation):
    own = {name: getattr(quotation, name) for name in ("start", "end", "text", "speaker", "confidence")}
    return own | {"mention": span(quotation.mention), "cluster": quotation.cluster and quotation.cluster.id}


def of_split(split):
    return {"mention": span(split.mention), "members": [span(member) for member in split.members]}


def of_passage(passage):
    own = {name: getattr(passage, name) for name in ("start", "end", "text", "resolved_text", "headings")}
    return own | {
        "replacements": [of_replacement(made) for made in passage.replacements],
        "unresolved": [span(mention) for mention in passage.unresolved],
        "clusters": [of_named(cluster) for cluster in passage.clusters],
    }


def of_renamed(renamed):
    return renamed.text, renamed.leftovers


def of_second_result(result):
    """With what 0.2.0 added. A replacement's confidence is left out, since other models had a part in it."""
    every = {"min_confidence": 0}
    return {
        "text": result.text,
        "sentences": result.sentences,
        "clusters": [of_named(cluster) for cluster in result.clusters],
        "quotations": [of_quotation(quotation) for quotation in result.quotations],
        "splits": [of_split(split) for split in result.split_antecedents],
        "rewrite": result.rewrite(**every),
        "rewrite_persons": result.rewrite(**every, persons=True),
        "passages": [(own.headings, own.resolved_text) for own in result.passages(size=12, **every)],
    }
