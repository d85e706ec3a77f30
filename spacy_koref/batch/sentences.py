"""The lines of `--format sentences`: each sentence as it was, and as it stands alone."""

from collections.abc import Iterator

from spacy.tokens import Doc

from ..annotation import DOC_ID
from ..meaning.rewriting import Rewriting
from .parts import ChangedText, Part, Turns, change_part, sentences_of, stripped


def sentence_records(doc: Doc, rewriting: Rewriting) -> Iterator[Part]:
    text, changed, turns = doc.text, ChangedText(rewriting.text, rewriting.changes), Turns(doc)
    for number, (start, end) in enumerate(map(stripped, sentences_of(doc))):
        yield {
            "id": doc.user_data.get(DOC_ID),
            "sentence": number,
            "speaker": turns.speaker_at(start),
            "text": text[start:end],
            "start": start,
            "end": end,
            "rewritten_text": changed.between(start, end),
            "changes": [
                change_part(change, text, origin=changed.offset(start))
                for change in changed.changes_between(start, end)
            ],
        }
