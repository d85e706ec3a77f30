"""A line of our corpus of modern Korean, checked."""

from typing import Any, NamedTuple

from ...annotation.references import ENTITY_TYPES, WRITER
from ..files import Line, compose
from ..gold import Range, trim

_KINDS: dict[type, str] = {str: "a string", list: "a list"}


class Entity(NamedTuple):
    type: str
    name: str | None
    speaker: str | None
    mentions: list[Range]
    dropped: list[Range]
    quotes: list[int]  # the opening marks


class Document(NamedTuple):
    id: str
    genre: str
    text: str
    sentences: list[Range]
    turns: list[tuple[int, int, str]]
    entities: list[Entity]


def parse_document(line: Line) -> Document:
    """`line` is as the file has it, not composed: its offsets may count decomposed letters."""
    record = line.record()
    if "text" not in record and "source" in record:
        raise line.error(
            f"{record.get('id')} is a publisher's document whose text has not been fetched. "
            "Run python -m spacy_koref.corpora.restore, and read the files that it writes"
        )
    record = _as_counted(line, record)
    name, genre, text = (_field(line, record, key, str) for key in ("id", "genre", "text"))
    sentences = _ranges(line, record, "sentences", text)
    turns = [_turn(line, turn, text) for turn in _field(line, record, "turns", list)]
    for key, ranges in {"sentences": sentences, "turns": [turn[:2] for turn in turns]}.items():
        if any(after[0] < before[1] for before, after in zip(ranges, ranges[1:])):
            raise line.error(f"the {key} overlap, or are out of order")
    speakers = {speaker for _, _, speaker in turns} or {WRITER}
    entities = [_entity(line, e, text, speakers) for e in _field(line, record, "entities", list)]
    return Document(name, genre, text, sentences, turns, entities)


def _as_counted(line: Line, record: dict[str, Any]) -> dict[str, Any]:
    """The record as it is, or composed if it was decomposed (NFD) after it was labelled.

    The last sentence ends where the text does, which shows how the offsets count.
    """
    text, sentences = _field(line, record, "text", str), _field(line, record, "sentences", list)
    end = _pair(line, sentences[-1], "sentences")[1] if sentences else 0
    if end == len(text.rstrip()):
        return record
    if end == len(compose(text).rstrip()):
        return _composed(record)
    raise line.error(
        f"the last sentence ends at {end} and the text at {len(text.rstrip())}: "
        "the text is not the one that the offsets count"
    )


def _composed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _composed(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_composed, value))
    return compose(value) if isinstance(value, str) else value


def _entity(line: Line, entity: Any, text: str, speakers: set[str]) -> Entity:
    if not isinstance(entity, dict):
        raise line.error(f"an entity must be an object, not {entity!r}")
    if (kind := _field(line, entity, "type", str)) not in ENTITY_TYPES:
        raise line.error(f"an entity's type is one of {', '.join(ENTITY_TYPES)}, not {kind!r}")
    name, speaker = (
        None if entity.get(key) is None else _field(line, entity, key, str)
        for key in ("name", "speaker")
    )
    if speaker is not None and speaker not in speakers:
        raise line.error(f"{speaker!r} is not a speaker here; expected one of {sorted(speakers)}")
    quotes = _field(line, entity, "quotes", list)
    for start in quotes:
        if type(start) is not int or not 0 <= start < len(text):
            raise line.error(f"quotes: {start!r} is no offset in a text of {len(text)} characters")
    mentions, dropped = (_ranges(line, entity, key, text) for key in ("mentions", "dropped"))
    return Entity(kind, name, speaker, sorted(mentions), dropped, quotes)


def _turn(line: Line, turn: Any, text: str) -> tuple[int, int, str]:
    match turn:
        case [start, end, str(speaker)] if speaker:
            return *_range(line, [start, end], "turns", text), speaker
    raise line.error(f"turns: expected [start, end, speaker], found {turn!r}")


def _field(line: Line, record: dict[str, Any], key: str, kind: type) -> Any:
    if key not in record:
        raise line.error(f"no {key!r} field")
    if not isinstance(record[key], kind):
        raise line.error(f"{key!r} must be {_KINDS[kind]}, not {record[key]!r:.40}")
    return record[key]


def _ranges(line: Line, record: dict[str, Any], key: str, text: str) -> list[Range]:
    return [_range(line, each, key, text) for each in _field(line, record, key, list)]


def _pair(line: Line, value: Any, key: str) -> Range:
    if not isinstance(value, list) or list(map(type, value)) != [int, int]:
        raise line.error(f"{key}: expected [start, end], found {value!r:.40}")
    return value[0], value[1]


def _range(line: Line, value: Any, key: str, text: str) -> Range:
    start, end = _pair(line, value, key)
    if not 0 <= start < end <= len(text):
        raise line.error(f"{key}: {value} is no range in a text of {len(text)} characters")
    if trim(text, start, end) != (start, end):
        raise line.error(f"{key}: {value} starts or ends in whitespace: {text[start:end]!r:.40}")
    return start, end
