"""Stop a project at its first step if a package that a later step needs is not installed."""

import argparse
import sys
from importlib.metadata import distributions

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("packages", nargs="+", help="by the names that pip knows")
parser.add_argument("--build", default="none", help="what `spacy package` is to build")
args = parser.parse_args()
needed = args.packages + ([] if args.build == "none" else ["build"])
# By distribution, since any folder called `build` can be imported.
if missing := [name for name in needed if not any(distributions(name=name))]:
    sys.exit(
        f"error: this project needs {' and '.join(missing)}. "
        "In the repository's root, run: pip install '.[projects]'"
    )
