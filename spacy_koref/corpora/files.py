"""Bytes to text, lines and records, and output that appears whole or not at all."""

import codecs
import gzip
import io
import json
import re
import unicodedata
import uuid
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO

import charset_normalizer

from .errors import CorpusError, FilePath

ENCODINGS = ["utf_8", "utf_16", "cp949"]
JAMO = re.compile("[\u1100-\u11ff]{2,}")
NOT_TEXT = "not UTF-8, UTF-16 or CP949 text throughout; give the file's encoding"
HAS_NUL = "NUL character: a binary file, or UTF-16 with no byte order mark"
UNDECODED = "\udcff"
_SAMPLE_BYTES = 1 << 20
_SAMPLE_LINES = 200
_OPENING_BYTES = 1 << 14

codecs.register_error("spacy_koref.mark", lambda error: (UNDECODED, error.end))  # type: ignore[attr-defined]


class Line(NamedTuple):
    """One line of a file, which knows its place so that an error can name it."""

    path: FilePath
    number: int
    text: str

    def error(self, cause: str) -> CorpusError:
        return CorpusError(self.path, self.number, cause)

    def columns(self, count: int) -> list[str]:
        """Split at tabs. Empty columns past the last are a spreadsheet's padding."""
        columns = self.text.rstrip("\t ").split("\t")
        if len(columns) != count:
            raise self.error(f"expected {count} tab-separated columns, found {len(columns)}")
        return columns

    def integer(self, value: object, name: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", str(value).strip()):
            raise self.error(f"{name} must be a whole number, not {value!r}")
        return int(str(value))

    def record(self) -> dict[str, Any]:
        """The JSON object that the line holds."""
        try:
            value = json.loads(self.text)
            # An escaped lone surrogate is legal JSON, but no Doc can hold it.
            json.dumps(value, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            raise self.error(f"invalid JSON at column {error.colno}: {error.msg}") from error
        except (ValueError, RecursionError) as error:
            raise self.error(f"unusable JSON: {error}") from error
        if not isinstance(value, dict):
            raise self.error("expected one JSON object a line")
        return value


def _detect(data: bytes) -> str | None:
    # Tables of tags do not look like prose, so the library's "mess" score is all but switched
    # off: the encoding is the one that decodes all of the data, UTF-8 first.
    match = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else match.encoding


def decode(data: bytes, encoding: str | None = None) -> str:
    """Decode UTF-8, UTF-16 with a byte order mark or CP949, or else the encoding given."""
    return data.decode(encoding or _detect(data) or "utf_8").removeprefix("\ufeff")


def decode_stream(stream: BinaryIO, encoding: str | None = None) -> TextIO:
    """Like `decode`, by the stream's beginning. A byte that does not fit becomes `UNDECODED`."""
    buffered = io.BufferedReader(stream, _SAMPLE_BYTES)  # type: ignore[type-var]
    sample = buffered.peek()
    # A full sample may end inside a character.
    ends = range(len(sample), len(sample) - (4 if len(sample) == _SAMPLE_BYTES else 1), -1)
    encoding = encoding or next(filter(None, (_detect(sample[:end]) for end in ends)), None)
    return io.TextIOWrapper(buffered, encoding or _of_most_lines(sample), errors="spacy_koref.mark")


def _of_most_lines(damaged: bytes) -> str:
    """The encoding of a file in which a character is cut, as by a column of so many bytes."""
    lines = [line for line in damaged.splitlines() if not line.isascii()][:_SAMPLE_LINES]
    votes = Counter(map(_detect, lines))
    return "cp949" if votes["cp949"] > votes["utf_8"] and votes["cp949"] >= votes[None] else "utf_8"


def peek(stream: TextIO) -> str:
    """How a stream from `decode_stream` begins, composed. The stream is still unread."""
    opening = stream.buffer.peek()[:_OPENING_BYTES].decode(stream.encoding, "replace")  # type: ignore[attr-defined]
    return re.sub(r"\r\n?", "\n", compose(opening)).removeprefix("\ufeff")


def compose(text: str) -> str:
    """Compose a wholly decomposed (NFD) text, and the Hangul in any other."""
    if unicodedata.is_normalized("NFD", text):
        return unicodedata.normalize("NFC", text)
    # NFC on all of it would also replace the compatibility Hanja that corpora use.
    return JAMO.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)


@contextmanager
def blaming(path: FilePath) -> Iterator[None]:
    """Turn a failure to open, unpack or decode a file into a `CorpusError` that names it."""
    try:
        yield
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise CorpusError(path, None, getattr(error, "strerror", None) or str(error)) from error


def read_text(path: FilePath, encoding: str | None = None, *, composed: bool = True) -> str:
    """Read a file, unpacking `.gz`. A decomposed (NFD) file, and Hangul in any, is `composed`."""
    with blaming(path):
        data = Path(path).read_bytes()
        try:
            text = decode(gzip.decompress(data) if Path(path).suffix == ".gz" else data, encoding)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            cause = f"not {encoding} text: {error.reason}" if encoding else NOT_TEXT
            raise CorpusError(path, line, cause) from error
        except LookupError as error:
            raise CorpusError(path, None, str(error)) from error
    return compose(text) if composed else text


def read_lines(
    path: FilePath, encoding: str | None = None, *, composed: bool = True
) -> Iterator[Line]:
    content = read_text(path, encoding, composed=composed)
    # Not splitlines(), which also breaks at characters that may stand inside a token.
    for number, text in enumerate(re.split(r"\r*\n|\r", content), 1):
        line = Line(path, number, text)
        if "\0" in text:
            raise line.error(HAS_NUL)
        yield line


def read_blocks(path: FilePath, encoding: str | None = None) -> Iterator[list[Line]]:
    """Yield each run of lines that are not blank."""
    for filled, lines in groupby(read_lines(path, encoding), lambda line: bool(line.text.strip())):
        if filled:
            yield list(lines)


def read_records(
    path: FilePath, encoding: str | None = None, *, composed: bool = True
) -> Iterator[tuple[Line, dict[str, Any]]]:
    """Yield the JSON object on each line that is not blank."""
    for line in read_lines(path, encoding, composed=composed):
        if line.text.strip():
            yield line, line.record()


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Give a temporary file beside `path`, which takes its place only if the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_text(pieces: Iterable[str], path: FilePath) -> None:
    """Write UTF-8 with Unix line ends, whole or not at all."""
    with replacing(path) as partial, partial.open("w", encoding="utf8", newline="\n") as file:
        file.writelines(pieces)
