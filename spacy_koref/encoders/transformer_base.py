"""The pretrained model that an encoder starts from: fetched by name, or rebuilt from a pipeline."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib.util import find_spec
from typing import Any

from torch import nn


def require_extra() -> None:
    if find_spec("spacy_transformers") is None:
        raise ImportError(
            "The large pipeline and spacy_koref.TransformerEncoder.v1 need spacy-transformers: "
            "pip install 'spacy_koref[transformers]'"
        )


def fetch_base(name: str, revision: str | None) -> tuple[Any, Any]:
    """A model of the Hugging Face hub or a folder, and its `tokenizers.Tokenizer`."""
    from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
    from transformers import AutoModel

    settings: dict[str, Any] = {"revision": revision, "trust_remote_code": False}

    class AtRevision:
        """spacy-transformers passes its settings to the config, but not to the weights."""

        @staticmethod
        def from_pretrained(source: str, config: Any) -> Any:
            return AutoModel.from_pretrained(source, config=config, dtype="float32", **settings)

    try:
        with _quietly():
            base = huggingface_from_pretrained(name, settings, dict(settings), model_cls=AtRevision)
    except (OSError, ValueError) as error:
        raise OSError(
            f"Cannot load the transformer '{name}', which must be a model of the Hugging Face hub "
            "or a folder that holds one. With no network, copy its folder from another machine, "
            f"and give that as the encoder's name, or as the large pipeline's base. {error}"
        ) from error
    if not hasattr(base.tokenizer, "backend_tokenizer"):
        raise ValueError(f"The tokenizer of '{name}' gives no character offsets: it is not 'fast'.")
    return base.transformer, base.tokenizer.backend_tokenizer


@contextmanager
def _quietly() -> Iterator[None]:
    """Loading would draw a progress bar, and warn of the language-model head that goes unused."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(
        lambda make, args, kwargs: make(*args, **kwargs | {"disable": True})
    )
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


def describe_base(model: Any, tokenizer: Any) -> dict[str, str]:
    """All but the weights, as JSON. spacy-transformers' own format names files and loader options,
    which a pipeline from a stranger must not choose.
    """
    return {"config": model.config.to_json_string(use_diff=False), "tokenizer": tokenizer.to_str()}


def rebuild_base(description: dict[str, str]) -> tuple[Any, Any]:
    """What `describe_base` described, with weights yet to be loaded."""
    from tokenizers import Tokenizer
    from transformers import AutoConfig, AutoModel

    # An attention "implementation" can name code to download.
    settings = {k: v for k, v in json.loads(description["config"]).items() if "implement" not in k}
    model = AutoModel.from_config(AutoConfig.for_model(**settings), trust_remote_code=False)
    return model, Tokenizer.from_str(description["tokenizer"])


def fingerprint(model: nn.Module) -> str:
    """A digest of a sample of each frozen tensor, to tell one base model from another."""
    digest = sha256()
    for _, weights in sorted(model.named_parameters()):
        if not weights.requires_grad:
            sample = weights.flatten()[:: weights.numel() // 256 + 1]
            digest.update(sample.cpu().numpy().tobytes())
    return digest.hexdigest()
