"""Time a pipeline on one thread beside Kiwi alone: `python benchmarks/speed.py ARTICLES`.

Every timing reads articles that no earlier one has read, so that no cache can answer for them.
"""

import argparse
import os
import resource
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from statistics import median
from typing import Any

ROUNDS = 3
ROUND_WORDS = 6000


def take(articles: Iterator[str], words: int) -> list[str]:
    taken: list[str] = []
    while words > 0:
        if (article := next(articles, None)) is None:
            raise SystemExit("The file has too few articles: the benchmark reads 100,000 words.")
        taken.append(article)
        words -= len(article.split())
    return taken


def seconds(results: Iterable[Any]) -> float:
    start = time.perf_counter()
    deque(results, maxlen=0)
    return time.perf_counter() - start


def words_per_second(run: Callable[[list[str]], Iterable[Any]], texts: list[str]) -> float:
    return sum(len(text.split()) for text in texts) / seconds(run(texts))


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", help="WikiExtractor output, such as kowiki/articles.txt.gz")
    parser.add_argument("--pipeline", default="spacy_koref")
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"  # read when torch is imported

    start = time.perf_counter()
    import spacy

    nlp = spacy.load(args.pipeline)
    nlp("김민준은 부산에서 태어났다.")
    print(f"Start to first result: {time.perf_counter() - start:.1f} s, {peak_megabytes():.0f} MB")

    from spacy_koref.corpora import read_articles
    from spacy_koref.korean.kiwi import load_kiwi

    kiwi = load_kiwi(())
    articles = (a.text for a in read_articles(args.articles) if 0 < len(a.text) < 4000)
    seconds(nlp.pipe(take(articles, 2000)))
    runs: dict[str, Callable[[list[str]], Iterable[Any]]] = {
        "Kiwi alone": lambda texts: map(kiwi.tokenize, texts),
        "Parser and entities": lambda texts: nlp.pipe(texts, disable=["mentions", "coref", "amr"]),
        "With mentions and coreference": lambda texts: nlp.pipe(texts, disable=["amr"]),
    }
    rounds = [
        {name: words_per_second(run, take(articles, ROUND_WORDS)) for name, run in runs.items()}
        for _ in range(ROUNDS)
    ]
    for name in runs:
        ratio = median(speeds["Kiwi alone"] / speeds[name] for speeds in rounds)
        print(f"{name}: {median(s[name] for s in rounds):.0f} words/s, {ratio:.1f}x Kiwi's time")

    whole = runs["With mentions and coreference"]
    short, long = (words_per_second(whole, ["\n".join(take(articles, n))]) for n in (3000, 30000))
    print(f"One text of 30,000 words: {short / long:.2f}x the time a word of one of 3,000")
    print(f"Peak memory so far: {peak_megabytes():.0f} MB")

    if "amr" in nlp.pipe_names:
        texts = take(articles, ROUND_WORDS)
        elapsed = seconds(nlp.pipe(texts))
        sentences = sum(len(list(nlp.make_doc(text).sents)) for text in texts)
        print(f"Everything, AMR included: {sentences / elapsed:.0f} sentences/s")


if __name__ == "__main__":
    main()
