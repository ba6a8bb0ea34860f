"""The whole config."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from tensaku.errors import TensakuError
from tensaku.paths import expand_home
from tensaku.settings.best import NMT_DEFAULTS, SMT_DEFAULTS, BestSettings
from tensaku.settings.data import Corpus, DataSettings, FilterSettings
from tensaku.settings.detection import DetectionSettings
from tensaku.settings.nmt import NmtSettings
from tensaku.settings.section import Section
from tensaku.settings.smt import SmtSettings
from tensaku.text.dictionary import DEFAULT_DICTIONARY
from tensaku.text.tokenise import Tokenization, Unit, units

SystemName = Literal["nmt", "smt"]
VariantName = Literal[
    "nmt/word-word",
    "nmt/char-char",
    "nmt/char-word",
    "smt/word-word",
    "smt/char-char",
    "smt/char-word",
]
VARIANTS: list[tuple[SystemName, Tokenization]] = list(
    product(get_args(SystemName), get_args(Tokenization))
)
_Settings = TypeVar("_Settings", bound=Section)
# `--config systems=smt` means a list of one.
_OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class LanguageModel(NamedTuple):
    """Variants that agree in these share one model."""

    unit: Unit
    order: int
    estimator: str


class Experiment(Section):
    """One run of the workflow. Only `data` is required."""

    data: DataSettings
    output: Path = Path("results")
    """The folder for results. Experiments with different folders stand side by side."""
    seed: int = Field(1, ge=0, lt=2**31)
    """Of the first weights, batch order, dropout and MERT's restarts."""
    systems: Annotated[tuple[Literal[SystemName, "detection"], ...], _OneOrMore] = Field(
        ("nmt", "smt"), min_length=1
    )
    """Any of the convolutional encoder-decoder, the phrase-based system and the error detector."""
    tokenizations: Annotated[tuple[Tokenization, ...], _OneOrMore] = Field(
        ("word-word", "char-char", "char-word"), min_length=1
    )
    """The unit of the source, then that of the correction."""
    recipe: Literal["paper", "best"] = "paper"
    """`paper` follows Koyama et al. (2020). `best` adds synthetic errors and combines systems."""
    unit: Unit = "word"
    """The unit of the dev GLEU that chooses the epoch."""
    dictionary: str = DEFAULT_DICTIONARY
    """What cuts words: `unidic-lite`, `unidic`, or the folder of a compiled UniDic."""
    filters: FilterSettings = FilterSettings()
    nmt: NmtSettings = NmtSettings()
    smt: SmtSettings = SmtSettings()
    best: BestSettings = BestSettings()
    detection: DetectionSettings = DetectionSettings()
    variants: dict[VariantName, dict[str, Any]] = Field(default_factory=dict)
    """Keys of `nmt` or `smt` for one variant alone, as in `nmt/char-char: {beam: 5}`."""

    @model_validator(mode="before")
    @classmethod
    def _correct_text_suffices(cls, config: Any) -> Any:
        """Under `best`, `data.monolingual` may stand in for `data.train`."""
        match config:
            case {"recipe": "best", "data": {"monolingual": text, **rest}} if not rest.get("train"):
                return config | {"data": rest | {"train": text}}
        return config

    @field_validator("systems", "tokenizations")
    @classmethod
    def _once_each(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names))

    @field_validator("output")
    @classmethod
    def _usable_folder(cls, output: Path) -> Path:
        if any(char in "{}\n" for char in str(output)):
            raise ValueError("Snakemake reads { and } as wildcards; name the folder without them")
        return expand_home(output)

    def chosen(self) -> list[tuple[SystemName, Tokenization]]:
        """The variants that this run makes."""
        return list(product([s for s in self.systems if s != "detection"], self.tokenizations))

    def evaluation_corpus(self, test: str | None) -> Corpus:
        """A test set by its name, or dev."""
        if test is not None and test not in self.data.test:
            raise TensakuError(f"no test set is named {test}; there is {', '.join(self.data.test)}")
        return self.data.dev if test is None else self.data.test[test]

    def language_model_of(self, tokenization: Tokenization) -> LanguageModel:
        settings, (_, unit) = self.smt_for(tokenization), units(tokenization)
        order = settings.lm.word_order if unit == "word" else settings.lm.char_order
        own = "lmplz" if settings.engine == "moses" else "builtin"
        return LanguageModel(unit, order, settings.lm.estimator or own)

    def smt_with(self, unit: Unit, order: int, estimator: str) -> SmtSettings:
        """The settings of the first variant that uses this language model."""
        for tokenization in (*self.tokenizations, *get_args(Tokenization)):
            if self.language_model_of(tokenization) == (unit, order, estimator):
                return self.smt_for(tokenization)
        return self.smt

    def nmt_for(self, tokenization: str) -> NmtSettings:
        return self._overridden(self.nmt, f"nmt/{tokenization}", NMT_DEFAULTS)

    def smt_for(self, tokenization: str) -> SmtSettings:
        return self._overridden(self.smt, f"smt/{tokenization}", SMT_DEFAULTS)

    def settings_for(self, system: str, tokenization: str) -> NmtSettings | SmtSettings:
        return self.nmt_for(tokenization) if system == "nmt" else self.smt_for(tokenization)

    def _overridden(self, settings: _Settings, variant: Any, if_best: dict[str, Any]) -> _Settings:
        own = merge(settings.model_dump(exclude_unset=True), self.variants.get(variant, {}))
        return type(settings).model_validate(merge(if_best, own) if self.recipe == "best" else own)


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, key by key at every depth."""
    merged = dict(base)
    for key, value in changes.items():
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if both else value
    return merged
