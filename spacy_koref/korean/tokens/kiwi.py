"""Kiwi, loaded once a process for each dictionary."""

import warnings
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING

from .analysis import analyse
from .tags import Piece

if TYPE_CHECKING:
    from kiwipiepy import Kiwi

__all__ = ["Piece", "UserWord", "analyse", "load_kiwi", "model_version"]

UserWord = tuple[str, str, float]

# Kiwi's own is 8. This changes one morpheme in 800, and saves a seventh of its time.
_BEAM = 5.0


def model_version() -> str:
    """Kiwi's analyses change between minor versions, so a saved pipeline records this."""
    return ".".join(version("kiwipiepy_model").split(".")[:2])


@lru_cache(maxsize=2)
def load_kiwi(user_words: tuple[UserWord, ...]) -> "Kiwi":
    from kiwipiepy import Kiwi

    # No token spans two eojeols, so the dictionary of multi-word names is not worth its start-up.
    # With a worker thread, even one, a forked child would wait for it at exit.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "behavior of `num_workers=0`", DeprecationWarning)
        kiwi = Kiwi(num_workers=0, load_multi_dict=False)
    kiwi.global_config.cutoff_threshold = _BEAM
    for form, tag, score in user_words:
        kiwi.add_user_word(form, tag, score)
    kiwi.tokenize("준비")  # Kiwi builds its model on first use: do so before threads share it
    return kiwi
