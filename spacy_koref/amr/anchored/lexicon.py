"""What the words of the training sentences stood for, and how often."""

from collections import Counter, defaultdict
from functools import cached_property

from ..graph import Graph, Node, has_sense, strip_sense
from ..sentence import Sentence
from .aligner import align
from .spelling import extents, stem_of

# Table, then key, then value, then count:
#   "seen": a stem, and "" for each time that it occurs
#   "readings": a stem, and each reading that it had
#   "concepts": a concept with no sense, and each concept that it was
#   "types", "wiki": a name's stem, and each concept or link that it had
Tables = dict[str, dict[str, dict[str, int]]]
NAME = "<name>"
CONSTANT = "<constant>"


def reading_of(node: Node) -> str:
    """What a run of morphemes is read as. A name's concept is chosen apart."""
    return NAME if node.name else CONSTANT + node.label if node.is_constant else node.label


def count_entries(sentences: list[Sentence], graphs: list[Graph]) -> Tables:
    tables: dict[str, dict[str, Counter[str]]] = {
        name: defaultdict(Counter) for name in ("seen", "readings", "concepts", "types", "wiki")
    }
    for sentence, gold in zip(sentences, graphs):
        graph, implied = align(sentence, gold)
        stems = {(a, b): stem_of(sentence[a:b], text) for (a, b), text in extents(sentence)}
        for stem in stems.values():
            tables["seen"][stem][""] += 1
        for index, node in enumerate(graph.nodes):
            if not (node.name or node.is_constant):
                tables["concepts"][strip_sense(node.label)][node.label] += 1
            if node.span and index not in implied:
                stem = stems[node.span]
                tables["readings"][stem][reading_of(node)] += 1
                if node.name:
                    tables["types"][stem][node.label] += 1
                    tables["wiki"][stem][node.wiki] += 1
    return {name: {key: dict(row) for key, row in table.items()} for name, table in tables.items()}


def learn_lexicon(sentences: list[Sentence], graphs: list[Graph]) -> Tables:
    tables = count_entries(sentences, graphs)
    tables["seen"] = {
        stem: row
        for stem, row in tables["seen"].items()
        if stem in tables["readings"] or (row[""] > 1 and len(stem) <= Lexicon.LONGEST_UNREAD)
    }
    return tables


class Lexicon:
    """Looks entries up, as if the counts in `without` had never been made.

    A training sentence is given the lexicon without its own entries. Otherwise every word in
    training would be known, and the network would learn nothing about the words that are not.
    """

    LONGEST_UNREAD = 4

    def __init__(self, tables: Tables, without: Tables | None = None) -> None:
        self.tables, self.without = tables, without

    def get(self, table: str, key: str) -> dict[str, int]:
        row = self.tables[table].get(key, {})
        if self.without and (own := self.without[table].get(key)):
            return {
                value: n - own.get(value, 0) for value, n in row.items() if n > own.get(value, 0)
            }
        return row

    @cached_property
    def beginnings(self) -> frozenset[str]:
        """Whatever a stem that has been read begins with."""
        stems = self.tables["readings"]
        return frozenset(stem[:end] for stem in stems for end in range(1, len(stem) + 1))

    def without_entries(self, entries: Tables) -> "Lexicon":
        lexicon = Lexicon(self.tables, entries)
        lexicon.beginnings = self.beginnings
        return lexicon

    def commonest(self, table: str, key: str) -> str | None:
        row = self.get(table, key)
        return max(sorted(row), key=row.__getitem__) if row else None

    def occurrences(self, stem: str) -> int:
        """A stem that never was a node is kept only if it is short and occurs twice."""
        count = self.get("seen", stem).get("", 0)
        is_kept = self.get("readings", stem) or (count > 1 and len(stem) <= self.LONGEST_UNREAD)
        return count if is_kept else 0

    def senses(self, base: str) -> list[str]:
        return [concept for concept in self.get("concepts", base) if has_sense(concept)]
