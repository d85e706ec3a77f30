"""The large pipeline's folder. It leaves out what the default pipeline's already holds."""

import shutil
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

import srsly
from spacy import util
from spacy.language import Language

_FORMAT_VERSION = 1
_NOTE = "koref_large"  # in meta.json
_SHARED = ("tok2vec", "amr")
_TRANSFORMER = "transformer"
_ENCODER = "tok2vec/model"


def load_large(
    folder: Path,
    default: Path,
    base: str | Path | None = None,
    *,
    config: dict[str, Any] | None = None,
    exclude: str | Iterable[str] = (),
    **options: Any,
) -> Language:
    """`config`, `exclude` and `options` are those of `spacy.load`."""
    meta = util.get_model_meta(folder)
    note, small_weights = meta.pop(_NOTE), (default / _ENCODER).read_bytes()
    if note["format"] > _FORMAT_VERSION:
        raise ValueError(f"{folder} was saved by a newer spacy_koref: please upgrade.")
    if note["encoder"] != sha256(small_weights).hexdigest():
        raise ValueError(
            f"The large pipeline in {folder} was not built on the default one in {default}. "
            "Reinstall spacy_koref, or run the `large` workflow of projects/korean again."
        )
    overrides = util.dict_to_dot(config or {}, for_overrides=True)
    if base is not None:
        if not (Path(base) / "config.json").is_file():
            raise ValueError(f"{base} is not a transformer's folder: it has no config.json.")
        overrides["components.tok2vec.model.name"] = str(Path(base).resolve())
    exclude = [exclude] if isinstance(exclude, str) else list(exclude)
    settings = util.load_config(folder / "config.cfg", overrides=overrides)
    nlp = util.load_model_from_config(settings, meta=meta, exclude=exclude, **options)
    components: dict[str, Any] = dict(nlp.components)
    if "tok2vec" in components:
        encoder = components["tok2vec"].model
        transformer, small = encoder.layers
        transformer.from_disk(folder / _TRANSFORMER)
        small.from_bytes(small_weights)
        encoder.set_dim("nO", transformer.get_dim("nO") + small.get_dim("nO"))
    if "amr" in components:
        components["amr"].from_disk(default / "amr", exclude=["vocab"])
    nlp.from_disk(folder, exclude=[*exclude, *_SHARED], overrides=overrides)
    del nlp.meta[_NOTE]
    return nlp


def save_large(nlp: Language, folder: Path, default: Path) -> None:
    encoder: Any = nlp.get_pipe("tok2vec")
    transformer, small = encoder.model.layers
    if (small_weights := small.to_bytes()) != (default / _ENCODER).read_bytes():
        raise ValueError(f"This pipeline's small encoder is not that of {default}.")
    shutil.rmtree(folder, ignore_errors=True)
    nlp.to_disk(folder, exclude=_SHARED)
    transformer.to_disk(folder / _TRANSFORMER)
    note = {"format": _FORMAT_VERSION, "encoder": sha256(small_weights).hexdigest()}
    srsly.write_json(folder / "meta.json", nlp.meta | {_NOTE: note})
