"""Download a pipeline with `spacy download`, unless it is installed or is a folder."""

import argparse
from pathlib import Path

from spacy.cli.download import download
from spacy.util import is_package


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="null stands for no vectors, as it does in a config")
    name = parser.parse_args().name
    if not (name == "null" or Path(name).is_dir() or is_package(name)):
        download(name)


if __name__ == "__main__":
    main()
