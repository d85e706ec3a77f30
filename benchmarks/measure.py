"""Measure Kiwi alone, stock spaCy and our pipeline, each in a fresh process with one thread.

The systems take turns, round by round, so that a machine whose speed drifts treats them alike. All
read the same text, and no process reads a text twice, so that no cache can answer for it.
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
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

SENTENCE = "김민준은 부산에서 태어났다."
# How many words each timing reads.
WORDS = {"warm-up": 2000, "round": 6000, "pool": 20_000, "1x": 3000, "10x": 30_000}
ROUNDS, SENTENCES, BATCH = 5, 200, 8
STARTS = 3
LARGE, STOCK = "large", "stock spaCy: parser, NER"
loaded: dict[
    str, Any
] = {}  # the system of this process: "call", "pipe", and "nlp" unless it is Kiwi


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
        "pools": [take("pool") for _ in range(ROUNDS)],
        **{name: ["\n".join(take(name))] for name in ("1x", "10x")},
        "sentences": [text for text, _ in zip(sentences(), range(int(SENTENCES * scale) + 1))],
    }


def seconds(results: Iterable[Any]) -> float:
    start = time.perf_counter()
    deque(results, maxlen=0)
    return time.perf_counter() - start


def words_a_second(texts: list[str], **options: int) -> int:
    words = sum(len(text.split()) for text in texts)
    return round(words / seconds(loaded["pipe"](texts, **options)))


def latencies(texts: list[str]) -> list[float]:
    return [seconds(map(loaded["call"], [text])) for text in texts]


def two_and_one(texts: list[str]) -> dict[str, int]:
    """The pool goes first: what its workers cache is gone when this process reads the same text."""
    multiprocessing.set_start_method(None, force=True)  # the platform's own, as a user has it
    return {
        key: words_a_second(texts, n_process=count, batch_size=BATCH)
        for key, count in {"two": 2, "one": 1}.items()
    }


def sentences_a_word(texts: list[str]) -> float:
    sentences = sum(len(list(loaded["nlp"].make_doc(text).sents)) for text in texts)
    return sentences / len(" ".join(texts).split())


def peak_megabytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak / (2**20 if sys.platform == "darwin" else 2**10))


def accuracy(downloads: Path) -> dict[str, float]:
    from spacy.training import Example

    from spacy_koref.corpora import read_klue_dp, read_klue_ner
    from spacy_koref.ner.scoring import score_entities
    from spacy_koref.parser.scoring import score_attachment

    figures, nlp = {}, loaded["nlp"]
    for name, read, score, key in [
        ("klue-ner", read_klue_ner, score_entities, "ents_f"),
        ("klue-dp", read_klue_dp, score_attachment, "dep_las"),
    ]:
        golds = list(read(downloads / name / "dev.tsv", nlp.vocab))
        examples = list(map(Example, nlp.pipe(gold.text for gold in golds), golds))
        figures[key] = round(100 * score(examples)[key], 1)
    return figures


def kiwi_pipe(texts: list[str], n_process: int = 1, batch_size: int = 1) -> Iterator[Any]:
    """Its forks send nothing back, so their gain shows what the machine's cores allow."""
    if n_process == 1:
        yield from map(loaded["call"], texts)
        return
    fork = multiprocessing.get_context("fork").Process
    shares = [map(loaded["call"], texts[first::n_process]) for first in range(n_process)]
    workers = [fork(target=seconds, args=(share,)) for share in shares]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        raise RuntimeError("A process of Kiwi's failed, so its time means nothing.")


def start(pipeline: str | None, exclude: list[str], library: str | None) -> float:
    """Load this process's system, and give the seconds to its first result."""
    sys.path[:0] = [library] if library else []
    began = time.perf_counter()
    if pipeline is None:
        from kiwipiepy import Kiwi

        call = Kiwi(num_workers=1).tokenize
        loaded.update(call=call, pipe=kiwi_pipe)
    else:
        import spacy

        if pipeline == LARGE:
            nlp = import_module("spacy_koref").load(size=LARGE, exclude=exclude)
        else:
            nlp = spacy.load(pipeline, exclude=exclude)
        loaded.update(call=nlp, pipe=nlp.pipe, nlp=nlp)
    loaded["call"](SENTENCE)
    return time.perf_counter() - began


class System:
    """A pipeline, or Kiwi if there is none, in a process of its own.

    library: a folder with another release of spacy_koref to run it with.
    """

    def __init__(
        self, pipeline: str | None, exclude: list[str], *, scored: bool, library: str | None = None
    ) -> None:
        self.pipeline, self.exclude, self.scored, self.library = pipeline, exclude, scored, library
        self.is_pooled = pipeline != LARGE and library is None
        self.figures: dict[str, Any] = {}
        self.running = ExitStack()

    def restart(self) -> float:
        self.running.close()
        process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self.process = self.running.enter_context(process)
        return self.ask(start, self.pipeline, self.exclude, self.library)

    def ask(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self.process.submit(function, *arguments).result()


def in_turns(
    systems: list[System], function: Callable[..., Any], rounds: list[list[str]]
) -> Iterator[tuple[System, tuple[Any, ...]]]:
    """Each system, with its result for each round."""
    print(f"Timing {function.__name__}", flush=True)
    return zip(systems, zip(*[[each.ask(function, texts) for each in systems] for texts in rounds]))


def measure(systems: list[System], texts: dict[str, Any], downloads: Path) -> None:
    starts = [[system.restart() for system in systems] for _ in range(STARTS)]
    for system, times in zip(systems, zip(*starts)):
        system.figures["start_up"] = round(median(times), 1)
    sentences = [texts["sentences"][first::ROUNDS] for first in range(ROUNDS)]
    for system, rounds in in_turns(systems, latencies, sentences):
        system.figures["latency"] = round(1000 * median(t for part in rounds for t in part), 1)
        system.figures["memory"] = system.ask(peak_megabytes)
    for system, rounds in in_turns(systems, words_a_second, [texts["warm-up"], *texts["rounds"]]):
        system.figures["words"] = median(rounds[1:])
        if system.pipeline:
            share = system.ask(sentences_a_word, texts["rounds"][0])
            system.figures["sentences"] = round(system.figures["words"] * share)
    pooled = [system for system in systems if system.is_pooled]
    for system, rounds in in_turns(pooled, two_and_one, texts["pools"]):
        ranked = sorted(rounds, key=lambda pool: pool["two"] / pool["one"])
        system.figures |= ranked[ROUNDS // 2]
        system.figures["gains"] = [round(pool["two"] / pool["one"], 2) for pool in rounds]
    for system in systems:
        system.figures |= {name: system.ask(words_a_second, texts[name]) for name in ("1x", "10x")}
        system.figures["long_memory"] = system.ask(peak_megabytes)
        system.figures |= system.ask(accuracy, downloads) if system.scored else {}
        system.running.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", type=Path, help="holds kowiki, klue-ner and klue-dp")
    parser.add_argument("stock", help="the stock pipeline's folder")
    parser.add_argument("release", help="a folder in which the first release is installed")
    parser.add_argument("results", type=Path, help="the JSON file to write")
    parser.add_argument("--pipeline", default="spacy_koref")
    parser.add_argument("--scale", type=float, default=1.0, help="read this share of the text")
    parser.add_argument("--stock-scores", type=Path, help="earlier results, whose scores it keeps")
    args = parser.parse_args()
    # Stock spaCy takes long to train, and is as fast after a few steps as after all.
    earlier = json.loads(args.stock_scores.read_bytes())[STOCK] if args.stock_scores else {}
    os.environ["OMP_NUM_THREADS"] = "1"
    texts = choose_texts(args.downloads / "kowiki/articles.txt.gz", args.scale)
    release = os.path.abspath(args.release)
    systems = {
        "Kiwi alone": System(None, [], scored=False),
        STOCK: System(args.stock, [], scored=not earlier),
        "ours: parser, NER": System(args.pipeline, ["mentions", "coref", "amr"], scored=True),
        "ours, with coreference": System(args.pipeline, ["amr"], scored=True),
        "ours, with AMR too": System(args.pipeline, [], scored=False),
        "large, with coreference": System(LARGE, ["amr"], scored=True),
        "first release, with coreference": System(
            "spacy_koref", ["amr"], scored=False, library=release
        ),
        "first release, with AMR too": System("spacy_koref", [], scored=False, library=release),
    }
    measure(list(systems.values()), texts, args.downloads)
    results = {name: system.figures for name, system in systems.items()}
    results[STOCK] |= {key: earlier[key] for key in ("ents_f", "dep_las") if earlier}
    args.results.write_text(json.dumps(results, indent=2) + "\n", encoding="utf8")


if __name__ == "__main__":
    main()
