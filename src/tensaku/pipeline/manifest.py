"""What a model records of the experiment that made it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tensaku.settings.experiment import Experiment, SystemName
from tensaku.store.files import checksum
from tensaku.store.model import Manifest
from tensaku.text.dictionary import identify
from tensaku.text.tokenise import Tokenization, units


def describe_model(
    experiment: Experiment, system: SystemName, tokenization: Tokenization, data: Iterable[Path]
) -> Manifest:
    settings = experiment.settings_for(system, tokenization)
    return Manifest(
        system=system,
        engine=settings.engine,
        tokenization=tokenization,
        dictionary=identify(experiment.dictionary) if "word" in units(tokenization) else None,
        settings=settings.model_dump(mode="json"),
        seed=experiment.seed,
        experiment=shared_settings(experiment, system),
        data={path.stem: checksum(path) for path in data},
    )


def describe_combination(experiment: Experiment, data: Iterable[Path]) -> Manifest:
    return Manifest(
        system="best",
        engine="builtin",
        tokenization="char-char",  # its parts have their own
        dictionary=identify(experiment.dictionary),
        settings=experiment.best.model_dump(mode="json"),
        seed=experiment.seed,
        experiment=experiment.model_dump(mode="json", include={"recipe", "filters", "unit"}),
        data={path.stem: checksum(path) for path in data},
    )


def shared_settings(experiment: Experiment, system: SystemName) -> dict[str, Any]:
    """The keys outside the system's own section that shape its model."""
    keys = {"recipe", "filters", "unit"} if system == "nmt" else {"recipe", "filters"}
    shared = experiment.model_dump(mode="json", include=keys)
    if experiment.recipe == "best":
        own = {"embeddings", "patience", "average", "ensemble"} if system == "nmt" else {"tunings"}
        shared["best"] = experiment.best.model_dump(mode="json", include={"synthetic_pairs", *own})
        shared["unit"] = experiment.unit
    return shared
