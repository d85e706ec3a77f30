"""A Doc as plain data, which is a line of `--format json`, and back."""

from collections.abc import Iterator
from typing import Any

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from .. import rewrite
from ..annotation import DOC_ID, MENTIONS_KEY, SPEAKERS_KEY, get_spans, set_clusters, set_speakers
from ..annotation.graphs import Record, get_penman, set_record
from ..annotation.needs import UnmetNeedError
from ..annotation.references import DROPPED_KEY, QUOTES_KEY, Reference, set_references
from ..coref.references import dropped_subjects, quotes
from ..coref.resolved import resolved_mentions, resolved_text
from ..coref.views import coref_clusters
from ..corpora.errors import FilePath
from ..corpora.files import read_records
from ..corpora.gold import Word, check_tree, make_doc
from ..korean.tokens.dictionary import dictionary_form
from ..korean.tokens.phrases import eojeols
from ..meaning.clauses import Argument, clauses
from .parts import change_part, extent, optional_extent, sentences_of


def to_record(doc: Doc, **options: Any) -> dict[str, Any]:
    """Offsets are characters of the text, and a head is an index in its own list.

    `options` are those of `rewrite`.
    """
    text, rewriting = doc.text, rewrite(doc, **options)
    return {
        "id": doc.user_data.get(DOC_ID),
        "text": text,
        "resolved_text": resolved_text(doc),
        "resolved_mentions": [change_part(change, text) for change in resolved_mentions(doc)],
        "rewritten_text": rewriting.text,
        "changes": [change_part(change, text) for change in rewriting.changes],
        "tokens": [
            {
                "text": token.text,
                "start": token.idx,
                "end": token.idx + len(token),
                "lemma": token.lemma_,
                "tag": token.tag_,
                "pos": token.pos_,
                "head": token.head.i,
                "dep": token.dep_,
            }
            for token in doc
        ],
        "sentences": [_sentence(sentence) for sentence in sentences_of(doc)],
        "turns": [extent(turn, speaker=turn.label_) for turn in get_spans(doc, SPEAKERS_KEY)],
        "arcs": _eojeol_arcs(doc) if doc.has_annotation("DEP") else [],
        "entities": [extent(entity, label=entity.label_) for entity in doc.ents],
        "mentions": [extent(m, label=m.label_) for m in get_spans(doc, MENTIONS_KEY)],
        "chains": [
            {
                "main": extent(chain.main),
                "name": chain.name,
                "speaker": chain.speaker,
                "mentions": [
                    extent(mention, score=score and round(score, 3), confidence=confidence)
                    for mention, score, confidence in zip(chain, chain.scores, chain.confidences)
                ],
            }
            for chain in coref_clusters(doc)
        ],
        **_references(doc),
        "clauses": _clauses(doc),
    }


def _references(doc: Doc) -> dict[str, Any]:
    """A key is there only if the resolver looks for such things."""
    found = {
        DROPPED_KEY: [
            extent(
                s.predicate,
                antecedent=optional_extent(s.antecedent),
                speaker=s.speaker,
                score=s.score,
            )
            for s in dropped_subjects(doc)
        ],
        QUOTES_KEY: [
            extent(
                quote.span,
                speaker=optional_extent(quote.speaker),
                name=quote.name,
                score=quote.score,
            )
            for quote in quotes(doc)
        ],
    }
    return {key: parts for key, parts in found.items() if key in doc.spans}


def _clauses(doc: Doc) -> list[dict[str, Any]]:
    try:
        found = clauses(doc)
    except UnmetNeedError:  # no parse, or not Korean
        return []
    return [
        extent(
            clause.predicate,
            lemma=clause.lemma,
            is_negated=clause.is_negated,
            is_passive=clause.is_passive,
            mood=clause.mood,
            subject=clause.subject and _argument(clause.subject),
            object=clause.object and _argument(clause.object),
            others=[_argument(other) for other in clause.others],
        )
        for clause in found
    ]


def _argument(argument: Argument) -> dict[str, Any]:
    return {
        "name": argument.name,
        "span": optional_extent(argument.span),
        "particle": argument.particle,
        "is_dropped": argument.is_dropped,
    }


def _sentence(sentence: Span) -> dict[str, Any]:
    if (graph := get_penman(sentence)) is None:
        return extent(sentence)
    import penman
    from penman.models.amr import model

    graph.metadata = {}
    return extent(sentence, amr=penman.encode(graph, model=model))


def _eojeol_arcs(doc: Doc) -> list[dict[str, Any]]:
    """Each eojeol with its label and its head's index in this list, or None for a root."""
    spans = eojeols(doc)
    number_of = {token.i: number for number, eojeol in enumerate(spans) for token in eojeol}
    return [
        extent(
            span,
            head=None if root.head == root else number_of.get(root.head.i),
            dep=root.dep_,
            dictionary_form=dictionary_form(span),
        )
        for span in spans
        for root in [span.root]
    ]


def read_analyses(path: FilePath, vocab: Vocab, *, encoding: str | None = None) -> Iterator[Doc]:
    """Read the output of `--format json` back, so that it can be scored."""
    import penman

    for line, record in read_records(path, encoding):
        try:
            tokens = record["tokens"]
            heads = [line.integer(token["head"], "a head") for token in tokens]
            roots_at_zero = [0 if head == i else head + 1 for i, head in enumerate(heads)]
            check_tree(roots_at_zero, [line] * len(heads))
            doc = _from_record(record, vocab)
        except KeyError as error:
            raise line.error(f"no {error} field: is this from `koref analyze`?") from error
        except (TypeError, ValueError, IndexError, OverflowError, penman.DecodeError) as error:
            cause = getattr(error, "cause", error)
            raise line.error(f"not a record of `koref analyze`: {cause}") from error
        yield doc


def _from_record(record: dict[str, Any], vocab: Vocab) -> Doc:
    import penman

    starts = {sentence["start"] for sentence in record["sentences"]}
    words = [
        Word(t["start"], t["end"], t["lemma"], t["pos"], t["tag"], dep=t["dep"])
        for t in record["tokens"]
    ]
    for word, token in zip(words, record["tokens"]):
        word.head, word.starts_sentence = token["head"] if word.dep else None, word.start in starts
    doc = make_doc(vocab, record["text"], words, record["id"])
    if doc.text != record["text"]:
        raise ValueError("the tokens do not spell the text")

    def span(part: dict[str, Any]) -> Span:
        if (found := doc.char_span(part["start"], part["end"], part.get("label", ""))) is None:
            raise ValueError(f"characters {part['start']} to {part['end']} are not whole tokens")
        return found

    doc.set_ents([span(entity) for entity in record["entities"]], default="outside")
    doc.spans[MENTIONS_KEY] = [span(mention) for mention in record["mentions"]]
    set_clusters(doc, [map(span, chain["mentions"]) for chain in record["chains"]])
    set_speakers(doc, [(turn["start"], turn["end"], turn["speaker"]) for turn in record["turns"]])
    if DROPPED_KEY in record:
        subjects = [
            Reference(span(s), s["antecedent"] and span(s["antecedent"]), s["speaker"], s["score"])
            for s in record[DROPPED_KEY]
        ]
        set_references(doc, DROPPED_KEY, subjects)
    if QUOTES_KEY in record:
        said = [
            Reference(span(q), q["speaker"] and span(q["speaker"]), score=q["score"])
            for q in record[QUOTES_KEY]
        ]
        set_references(doc, QUOTES_KEY, said)
    for sentence in record["sentences"]:
        if "amr" in sentence:
            penman.parse(sentence["amr"])
            set_record(span(sentence), Record(sentence["amr"], "parsed"))
    return doc
