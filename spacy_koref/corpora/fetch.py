"""Fetch the corpora of a sources file, each pinned to a commit and checked by git blob id.

With KOREF_CORPORA set, they are copied from that folder instead, unchecked and with no network.
"""

import argparse
import gzip
import hashlib
import http.client
import json
import os
import re
import shutil
import sys
import tempfile
import urllib.request
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from .errors import FilePath
from .files import read_text

LOCAL_FOLDER = "KOREF_CORPORA"
MANIFEST = ".fetched"
TIMEOUT_SECONDS = 60
ARTICLE = re.compile(rb'^<doc id="(\d+)".*?^</doc>$', re.MULTILINE | re.DOTALL)


class FetchError(Exception):
    """A corpus could not be fetched, or is not the one that was pinned."""


@dataclass(frozen=True)
class File:
    """One file of a corpus. `blob` is the git blob id of its content, before any gzip.

    With `articles`, a file of ids, the content is those WikiExtractor articles from `urls`.
    """

    path: Path
    urls: list[str]
    blob: str
    articles: Path | None


def blob_id(content: bytes) -> str:
    """The id that `git hash-object` gives."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def read_sources(path: FilePath) -> dict[str, list[File]]:
    try:
        return {
            _inside(name).name: [
                File(
                    _inside(file["path"]),
                    [f"{corpus['url']}/{corpus['commit']}/{quote(part)}" for part in file["from"]],
                    file["blob"],
                    Path(path).parent / file["articles"] if "articles" in file else None,
                )
                for file in corpus["files"]
            ]
            for name, corpus in json.loads(read_text(path)).items()
        }
    except (KeyError, TypeError, AttributeError, json.JSONDecodeError) as error:
        raise FetchError(f"{path} is not a sources file: {error!r}") from error


def _inside(name: str) -> Path:
    path = Path(name)
    if path.anchor or ".." in path.parts or not path.parts:
        raise FetchError(f"{name!r} is not a path inside the destination")
    return path


def fetch(sources: FilePath, destination: FilePath, names: Sequence[str] = ()) -> None:
    """Put each named corpus, or all, in `destination/name`. One that fails is left as it was."""
    corpora = read_sources(sources)
    if unknown := [name for name in names if name not in corpora]:
        raise FetchError(f"no corpus {unknown[0]!r} in {sources}; it has {', '.join(corpora)}")
    local = local_folder()
    Path(destination).mkdir(parents=True, exist_ok=True)
    for name in names or corpora:
        folder = Path(destination) / name
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=destination) as temporary:
            staging = Path(temporary)
            if local is None:
                for file in corpora[name]:
                    _stage(file, folder / file.path, staging / file.path)
            elif not (local / name).is_dir():
                raise FetchError(f"{LOCAL_FOLDER} is {local}, which has no {name} folder")
            elif (local / name).resolve() == folder.resolve():
                continue
            else:
                for path in _files(local / name):
                    (staging / path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(local / name / path, staging / path)
            _install(staging, folder)


def local_folder() -> Path | None:
    if not (value := os.environ.get(LOCAL_FOLDER)):
        return None
    # `spacy project run` moves into the project, but PWD is still where the user typed the path.
    for base in (Path.cwd(), Path(os.environ.get("PWD", "."))):
        if (folder := base / Path(value).expanduser()).is_dir():
            return folder
    raise FetchError(f"{LOCAL_FOLDER} is {value}, which is not a folder")


def _stage(file: File, existing: Path, staged: Path) -> None:
    """Download a file, unless an earlier run left a right copy."""
    staged.parent.mkdir(parents=True, exist_ok=True)
    zipped = file.path.suffix == ".gz"
    if _holds(existing, file.blob, zipped):
        shutil.copyfile(existing, staged)
        return
    content = b"".join(map(download, file.urls))
    if file.articles:
        content = _select_articles(content, read_text(file.articles).split())
    if (found := blob_id(content)) != file.blob:
        raise FetchError(f"{existing} from {file.urls[0]} has blob id {found}, not {file.blob}")
    staged.write_bytes(gzip.compress(content, mtime=0) if zipped else content)


def _holds(path: Path, blob: str, zipped: bool) -> bool:
    try:
        content = path.read_bytes()
        return blob_id(gzip.decompress(content) if zipped else content) == blob
    except (OSError, EOFError, zlib.error):
        return False


def download(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            return response.read()
    except (OSError, ValueError, http.client.HTTPException) as error:
        hint = f"set {LOCAL_FOLDER} to use a local copy"
        raise FetchError(f"cannot download {url}: {error} ({hint})") from error


def _select_articles(content: bytes, ids: list[str]) -> bytes:
    matches = ARTICLE.finditer(content.replace(b"\r\n", b"\n"))
    articles = {match[1].decode(): match[0] + b"\n" for match in matches}
    if missing := [name for name in ids if name not in articles]:
        raise FetchError(f"{len(missing)} listed articles are missing, the first is {missing[0]}")
    return b"".join(articles[name] for name in ids)


def _files(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return sorted(path.relative_to(folder) for path in found)


def _install(staging: Path, folder: Path) -> None:
    """Move checked files into place. Only what an earlier run put there is removed."""
    manifest, paths = folder / MANIFEST, _files(staging)
    if manifest.exists():
        for name in manifest.read_text(encoding="utf8").splitlines():
            (folder / _inside(name)).unlink(missing_ok=True)
    folder.mkdir(exist_ok=True)
    manifest.write_text("".join(f"{path.as_posix()}\n" for path in paths), encoding="utf8")
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (staging / path).replace(folder / path)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m spacy_koref.corpora.fetch", description=__doc__)
    parser.add_argument("sources", type=Path, help="a file such as projects/sources.json")
    parser.add_argument("destination", type=Path, help="gets one folder a corpus")
    parser.add_argument("names", nargs="*", help="the corpora to fetch (default: all)")
    args = parser.parse_args(arguments)
    try:
        fetch(args.sources, args.destination, args.names)
    except (FetchError, ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    origin = os.environ.get(LOCAL_FOLDER)
    print(f"Corpora are in {args.destination}, " + (f"from {origin}" if origin else "checked"))
    return 0


if __name__ == "__main__":
    sys.exit(main())
