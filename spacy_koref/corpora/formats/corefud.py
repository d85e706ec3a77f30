"""Read CorefUD's `Entity=` brackets: chains, their mentions' heads, and dropped subjects."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ...annotation import cluster_keys
from ...annotation.references import DROPPED_KEY, SPEAKER, Reference, set_references
from ..errors import record
from ..files import Line
from ..gold import Range, Word, add_chains, antecedent, set_heads, span_at
from .brackets import Brackets

BRACKET = re.compile(r"\((?P<opening>[^()]+)(?P<single>\))?|(?P<closing>[^()]+)\)")
PART = re.compile(r"(.+)\[(\d{1,4})/\d{1,4}\]")

# Our own attributes of an empty node, for what CorefUD has no place.
PREDICATE = "Predicate"  # its first and last word, where that is more than the node's head
REFERENT = "Referent"  # the label of the speaker who is the subject


class Subject(NamedTuple):
    """An empty node that is the subject of these words of the document, the end excluded."""

    predicate: Range
    speaker: str | None


class _Mention(NamedTuple):
    nodes: list[int]
    head: str  # as written: a count from 1 among the nodes, or nothing


class Entities:
    """Gathers a document's mentions, node by node. `fields` are those of `# global.Entity`."""

    def __init__(self, fields: Sequence[str], losses: Counter[str] | None) -> None:
        self.fields, self.losses = fields, losses
        self.id_field = next((i for i, name in enumerate(fields) if name in ("eid", "GRP")), 0)
        # A word's place in the document, or a dropped subject, or None for another empty node.
        self.nodes: list[int | Subject | None] = []
        self.brackets = Brackets()
        self._open_heads: dict[str, list[str]] = defaultdict(list)
        self._heads: list[str] = []

    def add_node(self, node: int | Subject | None, line: Line, marks: str) -> None:
        self.nodes.append(node)
        position = 0
        while position < len(marks):
            if not (bracket := BRACKET.match(marks, position)):
                raise line.error(f"cannot read the brackets in Entity={marks}")
            position = bracket.end()
            entity = bracket["closing"]
            if bracket["opening"]:
                values = bracket["opening"].split("-")
                if self.id_field >= len(values):
                    raise line.error(f"no entity id in Entity={marks}")
                entity = values[self.id_field]
                self.brackets.open(entity, len(self.nodes) - 1, line)
                self._open_heads[entity].append(dict(zip(self.fields, values)).get("head", ""))
            if bracket["closing"] or bracket["single"]:
                self.brackets.close(entity, len(self.nodes), line)
                self._heads.append(self._open_heads[entity].pop())

    def annotate(self, doc: Doc, words: list[Word], scope: str, *, marks_subjects: bool) -> None:
        chains: list[list[Range]] = []
        heads: dict[Range, int] = {}
        subjects: list[tuple[Subject, int]] = []
        for mentions in self._mentions().values():
            chain, empty = [], []
            for mention in mentions:
                nodes = [self.nodes[position] for position in mention.nodes]
                if not (own := [words[node] for node in nodes if isinstance(node, int)]):
                    empty.append(nodes[0] if len(nodes) == 1 else None)
                    continue
                chain.append((own[0].start, own[-1].end))
                head = {str(n): node for n, node in enumerate(nodes, 1)}.get(mention.head)
                if isinstance(head, int):
                    heads.setdefault(chain[-1], words[head].start)
                elif mention.head:
                    record(self.losses, "mention heads dropped for being no word of the mention")
            kept = [node for node in empty if isinstance(node, Subject) and (chain or node.speaker)]
            record(self.losses, "mentions of empty nodes dropped", len(empty) - len(kept))
            subjects += [(subject, len(chains)) for subject in kept]
            chains.append(chain)
        add_chains(doc, chains, scope, self.losses)
        set_heads(doc, heads)
        if marks_subjects:
            _add_subjects(doc, words, subjects, chains)

    def _mentions(self) -> dict[str, list[_Mention]]:
        mentions: dict[str, list[_Mention]] = defaultdict(list)
        first_parts: dict[str, _Mention] = {}
        for (label, start, end), head in zip(self.brackets.finish(), self._heads, strict=True):
            part = PART.fullmatch(label)
            entity = part[1] if part else label
            if part and int(part[2]) > 1 and entity in first_parts:
                # A Span has no holes, so it runs from the first part to the last.
                record(self.losses, "gaps in discontinuous mentions filled", int(part[2]) == 2)
                first_parts[entity].nodes.extend(range(start, end))
                first_parts[entity].nodes.sort()
                continue
            mentions[entity].append(_Mention(list(range(start, end)), head))
            if part:
                first_parts[entity] = mentions[entity][-1]
        return mentions


def _add_subjects(
    doc: Doc, words: list[Word], subjects: list[tuple[Subject, int]], chains: list[list[Range]]
) -> None:
    groups = {(m.start_char, m.end_char): key for key in cluster_keys(doc) for m in doc.spans[key]}
    references = []
    for ((first, end), speaker), entity in subjects:
        predicate = words[first].start, words[end - 1].end
        mention = antecedent(predicate, chains[entity])
        references.append(
            Reference(span_at(doc, predicate), span_at(doc, mention) if mention else None, speaker)
        )
        if mention and speaker:
            doc.spans[groups[mention]].attrs[SPEAKER] = speaker
    set_references(doc, DROPPED_KEY, references)
