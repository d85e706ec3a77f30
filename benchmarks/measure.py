"""Measure Kiwi alone, stock spaCy and our pipeline, each in a fresh process with one thread.

Within a process every timing reads text that no earlier one has read, so that no cache can answer
for it. All systems read the same text.
"""

import argparse
import json
import multiprocessing
import os
import resource
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

SENTENCE = "김민준은 부산에서 태어났다."
# How many words each timing reads.
WORDS = {"warm-up": 2000, "round": 10_000, "pool": 100_000, "1x": 3000, "10x": 30_000}
ROUNDS, SENTENCES, BATCH = 3, 200, 16
Run = Callable[..., Iterable[Any]]


def choose_texts(path: Path, scale: float) -> dict[str, Any]:
    from spacy_koref.corpora import read_articles

    articles = (article.text for article in read_articles(path) if 0 < len(article.text) < 4000)

    def take(name: str) -> list[str]:
        taken, words = [], WORDS[name] * scale
        while words > 0:
            if (article := next(articles, None)) is None:
                raise SystemExit(f"{path} has too few articles.")
            taken.append(article)
            words -= len(article.split())
        return taken

    def sentences() -> Iterator[str]:
        for article in articles:
            yield from (f"{part}다." for part in article.split("\n")[-1].split("다.")[:-1][:2])

    return {
        "warm-up": take("warm-up"),
        "rounds": [take("round") for _ in range(ROUNDS)],
        "pool": take("pool"),
        **{name: ["\n".join(take(name))] for name in ("1x", "10x")},
        "sentences": [text for text, _ in zip(sentences(), range(int(SENTENCES * scale) + 1))],
    }


def seconds(results: Iterable[Any]) -> float:
    start = time.perf_counter()
    deque(results, maxlen=0)
    return time.perf_counter() - start


def words_a_second(run: Run, texts: list[str], **options: int) -> int:
    return round(sum(len(text.split()) for text in texts) / seconds(run(texts, **options)))


def peak_megabytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak / (2**20 if sys.platform == "darwin" else 2**10))


def accuracy(nlp: Any, downloads: Path) -> dict[str, float]:
    from spacy.training import Example

    from spacy_koref.corpora import read_klue_dp, read_klue_ner
    from spacy_koref.ner.scoring import score_entities
    from spacy_koref.parser.scoring import score_attachment

    figures = {}
    for name, read, score, key in [
        ("klue-ner", read_klue_ner, score_entities, "ents_f"),
        ("klue-dp", read_klue_dp, score_attachment, "dep_las"),
    ]:
        golds = list(read(downloads / name / "dev.tsv", nlp.vocab))
        examples = list(map(Example, nlp.pipe(gold.text for gold in golds), golds))
        figures[key] = round(100 * score(examples)[key], 1)
    return figures


def measure(
    pipeline: str | None, exclude: list[str], texts: dict[str, Any], downloads: Path | None
) -> dict[str, Any]:
    start, nlp = time.perf_counter(), None
    if pipeline is None:
        from kiwipiepy import Kiwi

        call = Kiwi(num_workers=1).tokenize
        run: Run = lambda texts: map(call, texts)  # noqa: E731
    else:
        import spacy

        call = nlp = spacy.load(pipeline, exclude=exclude)
        run = nlp.pipe
    call(SENTENCE)
    figures: dict[str, Any] = {"start_up": round(time.perf_counter() - start, 1)}
    latency = median(seconds(map(call, [text])) for text in texts["sentences"])
    figures |= {"latency": round(1000 * latency, 1), "memory": peak_megabytes()}
    seconds(run(texts["warm-up"]))
    figures["words"] = median(words_a_second(run, part) for part in texts["rounds"])
    if nlp is not None:
        sample = texts["rounds"][0]
        sentences = sum(len(list(nlp.make_doc(text).sents)) for text in sample)
        figures["sentences"] = round(figures["words"] * sentences / len(" ".join(sample).split()))
        multiprocessing.set_start_method(None, force=True)  # the platform's own, as a user has it
        # The pool goes first: what its workers cache is gone when this process reads the same text.
        for key, count in {"two": 2, "one": 1}.items():
            figures[key] = words_a_second(run, texts["pool"], n_process=count, batch_size=BATCH)
    figures |= {name: words_a_second(run, texts[name]) for name in ("1x", "10x")}
    figures["long_memory"] = peak_megabytes()
    return figures | (accuracy(nlp, downloads) if downloads else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", type=Path, help="holds kowiki, klue-ner and klue-dp")
    parser.add_argument("stock", help="the stock pipeline's folder")
    parser.add_argument("results", type=Path, help="the JSON file to write")
    parser.add_argument("--pipeline", default="spacy_koref")
    parser.add_argument("--scale", type=float, default=1.0, help="read this share of the text")
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    texts = choose_texts(args.downloads / "kowiki/articles.txt.gz", args.scale)
    systems = {
        "Kiwi alone": (None, [], None),
        "stock spaCy: parser, NER": (args.stock, [], args.downloads),
        "ours: parser, NER": (args.pipeline, ["mentions", "coref", "amr"], args.downloads),
        "ours, with coreference": (args.pipeline, ["amr"], args.downloads),
        "ours, with AMR too": (args.pipeline, [], None),
    }
    results = {}
    for name, (pipeline, exclude, downloads) in systems.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            results[name] = process.submit(measure, pipeline, exclude, texts, downloads).result()
        print(name, results[name], flush=True)
    args.results.write_text(json.dumps(results, indent=2) + "\n", encoding="utf8")


if __name__ == "__main__":
    main()
