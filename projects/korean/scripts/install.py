"""Put a pipeline and its scores in the place of the bundled ones."""

import argparse
import shutil
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
for name in ("pipeline", "scores", "pretrained"):
    parser.add_argument(name, type=Path)
parser.add_argument("--name", choices=("pipeline", "large"), default="pipeline")
args = parser.parse_args()
for path in (args.pipeline / "config.cfg", args.scores):
    if not path.is_file():
        raise SystemExit(f"{path} is missing: run its workflow first.")
shutil.rmtree(args.pretrained / args.name, ignore_errors=True)
shutil.copytree(args.pipeline, args.pretrained / args.name)
shutil.copyfile(args.scores, args.pretrained / args.scores.name)
print(f"Replaced the pipeline in {args.pretrained}. Bring its model card up to date.")
