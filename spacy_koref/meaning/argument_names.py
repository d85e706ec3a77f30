"""What to call an argument, so that one entity has one name in a table of clauses."""

from collections import defaultdict

from spacy.tokens import Doc, Span

from ..annotation.references import WRITER, Reference, get_names
from ..coref.main_mention import find_name, plain_words
from ..coref.views import Cluster, coref_clusters
from ..korean.clauses.phrases import Phrase, is_titled_name, pronoun_form

LEAST_SCORE = 0.5  # of a dropped subject or a mention, below which its entity is likelier wrong


class ArgumentNames:
    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        # For each end token, the names of the mentions that end there, by their starts.
        self._names: dict[int, dict[int, str]] = defaultdict(dict)
        for (start, end), span in (get_names(doc) or {}).items():
            self._names[end][start] = plain_words(span)
        self._doubtful: set[tuple[int, int]] = set()
        for chain in coref_clusters(doc):
            name = _chain_name(chain)
            for mention, confidence in zip(chain, chain.confidences):
                self._names[mention.end][mention.start] = name
                if confidence is not None and confidence < LEAST_SCORE and mention != chain.main:
                    self._doubtful.add((mention.start, mention.end))

    def of_phrase(self, phrase: Phrase) -> str:
        """By the longest mention that has the phrase's head. In a list, that is the whole list."""
        for end in (phrase.core[1], phrase.head_end):
            start = min(self._names.get(end, ()), default=None)
            if start is None or (start, end) in self._doubtful:
                continue
            if phrase.last_conjunct is None or start < phrase.last_conjunct:
                return self._names[end][start]
        words = self._doc[slice(*phrase.core)]
        return _own_name(words) if phrase.last_conjunct is None else _words(words)

    def of_reference(self, reference: Reference) -> str:
        mention = reference.mention
        if mention is None:
            return reference.speaker or ""
        name = self._names.get(mention.end, {}).get(mention.start)
        return name or _label(reference.speaker) or _own_name(mention)


def _chain_name(chain: Cluster) -> str:
    return chain.name or _label(chain.speaker) or _words(chain.main)


def _label(speaker: str | None) -> str | None:
    return None if speaker == WRITER else speaker


def _own_name(span: Span) -> str:
    return (find_name(span, None) if is_titled_name(span) else None) or _words(span)


def _words(span: Span) -> str:
    return pronoun_form(span) or plain_words(span)
