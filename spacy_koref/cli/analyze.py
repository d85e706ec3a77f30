"""`koref analyze`: a Doc as a readable report, JSON, PENMAN or resolved text."""

import json
from typing import Any

import spacy
from spacy.tokens import Doc, Span

from ..annotation import MENTIONS_KEY

# For each format: the component that it cannot do without, and those that it does not use.
_NEEDS = {"penman": ("amr", ["mentions", "coref"]), "resolved": ("coref", ["amr"])}


def analyze(text: str, *, pipeline: str, format: str) -> str:
    needed, unused = _NEEDS.get(format, (None, []))
    nlp = spacy.load(pipeline, exclude=unused)
    if needed and needed not in nlp.pipe_names:
        raise ValueError(
            f"--format {format} needs the '{needed}' component, which {pipeline} lacks."
        )
    doc = nlp(text)
    if format == "resolved":
        return doc._.resolved_text
    record = to_record(doc, with_amr="amr" in nlp.pipe_names)
    if format == "json":
        return json.dumps(record, ensure_ascii=False)
    return _as_penman(record) if format == "penman" else _as_report(record)


def to_record(doc: Doc, *, with_amr: bool) -> dict[str, Any]:
    """Plain data. Offsets are characters of the text, and a token's head is a token's index."""
    sentences = [sentence for sentence in doc.sents if sentence.text.strip()]
    return {
        "text": doc.text,
        "tokens": [
            {
                **_extent(doc[token.i : token.i + 1]),
                "lemma": token.lemma_,
                "tag": token.tag_,
                "pos": token.pos_,
                "head": token.head.i,
                "dep": token.dep_,
            }
            for token in doc
        ],
        "sentences": [
            {**_extent(sentence), **({"amr": _encode(sentence)} if with_amr else {})}
            for sentence in sentences
        ],
        "arcs": _eojeol_arcs(doc) if doc.has_annotation("DEP") else [],
        "entities": [{**_extent(entity), "label": entity.label_} for entity in doc.ents],
        "mentions": [_extent(mention) for mention in doc.spans.get(MENTIONS_KEY, ())],
        "chains": [
            {
                "main": _extent(chain.main),
                "mentions": [
                    {**_extent(m), "score": score} for m, score in zip(chain, chain.scores)
                ],
            }
            for chain in doc._.coref_clusters
        ],
    }


def _extent(span: Span) -> dict[str, Any]:
    return {"text": span.text, "start": span.start_char, "end": span.end_char}


def _encode(sentence: Span) -> str:
    import penman
    from penman.models.amr import model

    return penman.encode(penman.Graph(sentence._.amr.triples, top=sentence._.amr.top), model=model)


def _eojeol_arcs(doc: Doc) -> list[dict[str, Any]]:
    """Each eojeol with its label and its head's index in this list, or None for a root."""
    eojeols = doc._.eojeols
    number_of = {token.i: number for number, eojeol in enumerate(eojeols) for token in eojeol}
    return [
        {
            **_extent(eojeol),
            "head": None if root.head == root else number_of.get(root.head.i),
            "dep": root.dep_,
        }
        for eojeol in eojeols
        for root in [eojeol.root]
    ]


def _one_line(text: str) -> str:
    """Line breaks and terminal controls in the user's text must not act on the output."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _as_penman(record: dict[str, Any]) -> str:
    return "\n\n".join(f"# ::snt {_one_line(s['text'])}\n{s['amr']}" for s in record["sentences"])


def _as_report(record: dict[str, Any]) -> str:
    arcs = record["arcs"]
    sections = {
        "Entities": [f"{_one_line(e['text'])} ({e['label']})" for e in record["entities"]],
        "Chains": [
            " = ".join(_one_line(m["text"]) for m in c["mentions"]) for c in record["chains"]
        ],
        "Parse": [
            _one_line(
                arc["text"] + ("" if arc["head"] is None else f" → {arcs[arc['head']]['text']}")
            )
            + f" ({arc['dep']})"
            for arc in arcs
        ],
        "AMR": [line for s in record["sentences"] for line in s.get("amr", "").split("\n") if line],
    }
    return "\n".join(
        "\n  ".join([title, *(lines or ["(none)"])]) for title, lines in sections.items()
    )
