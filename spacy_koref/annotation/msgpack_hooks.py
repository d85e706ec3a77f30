"""Spare srsly a search for its msgpack hooks at each span group that is saved or loaded.

It walks every installed entry point and all of spaCy's registries each time. For a Doc with a few
dozen chains, that is most of the cost of coming back from a worker of `n_process`.
"""

from functools import cache, lru_cache
from typing import Any

import catalogue
from srsly import msgpack_decoders, msgpack_encoders


def cache_msgpack_hooks() -> None:
    for registry in (msgpack_encoders, msgpack_decoders):
        registry.get_all = _quick_get_all(registry)


def _quick_get_all(registry: catalogue.Registry) -> Any:
    """Gives what `registry.get_all` gives, also for a hook that is added or replaced later."""
    namespace = tuple(registry.namespace)
    installed = cache(registry.get_entry_points)  # catalogue itself lists them once a process

    @lru_cache(maxsize=1)
    def registered_keys(size: int, newest: tuple[str, ...]) -> list[tuple[str, ...]]:
        return [key for key in list(catalogue.REGISTRY) if key[:-1] == namespace]

    def get_all() -> dict[str, Any]:
        keys = registered_keys(len(catalogue.REGISTRY), next(reversed(catalogue.REGISTRY)))
        return installed() | {key[-1]: catalogue.REGISTRY[key] for key in keys}

    return get_all
