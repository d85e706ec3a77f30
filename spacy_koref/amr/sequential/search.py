"""Beam search over the node sequences of several sentences at once."""

from collections.abc import Callable
from typing import NamedTuple

from .inventory import END
from .steps import Step


class Hypothesis(NamedTuple):
    sentence: int
    steps: tuple[Step, ...] = ()
    log_probability: float = 0.0


# For hypotheses of one length, the likeliest next steps of each, with their log probabilities.
Expander = Callable[[list[Hypothesis]], list[list[tuple[Step, float]]]]


def beam_search(expand: Expander, limits: list[int], width: int) -> list[list[Step]]:
    """For each sentence, the sequence of at most `limits` steps with the best mean for a step."""
    finished: list[list[tuple[float, tuple[Step, ...]]]] = [[] for _ in limits]
    alive = [Hypothesis(sentence) for sentence in range(len(limits))]
    while alive:
        options: dict[int, list[tuple[float, tuple[Step, ...]]]] = {}
        for (sentence, steps, total), following in zip(alive, expand(alive)):
            grown = [(total + gain, (*steps, step)) for step, gain in following]
            options.setdefault(sentence, []).extend(grown)
        alive = []
        for sentence, grown in options.items():
            for total, steps in sorted(grown, reverse=True)[: width - len(finished[sentence])]:
                if steps[-1].label == END:
                    finished[sentence].append((total / len(steps), steps[:-1]))
                elif len(steps) >= limits[sentence]:
                    finished[sentence].append((total / len(steps), steps))
                else:
                    alive.append(Hypothesis(sentence, steps, total))
    return [list(max(results)[1]) if results else [] for results in finished]
