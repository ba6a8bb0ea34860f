"""Making, saving and opening the network of each method."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file

from tensaku.detection.bilstm import BiLstmTagger
from tensaku.detection.labelled import CORRECT, UNTYPED, Labelled
from tensaku.detection.records import LABELS
from tensaku.detection.tagger import Tagger
from tensaku.errors import TensakuError
from tensaku.settings.detection import Plan
from tensaku.store.files import read_json, write_json


def target(label: str, typed: bool) -> str:
    return label if typed or label == CORRECT else UNTYPED


def new_tagger(plan: Plan, sentences: Sequence[Labelled], encoder: Path | None) -> Tagger:
    counts = Counter(target(label, plan.typed) for one in sentences for label in one.labels)
    labels = [CORRECT, *sorted(counts.keys() - {CORRECT})]
    if len(labels) == 1:
        raise TensakuError(
            f"none of the {len(sentences):,} training sentences has an error to learn from"
        )
    torch.manual_seed(plan.seed)
    tagger: Tagger
    if encoder is None:
        tagger = BiLstmTagger.for_words((word for one in sentences for word in one.words), labels)
    else:
        from tensaku.detection.transformer import TransformerTagger

        tagger = TransformerTagger(encoder, labels, spaced=plan.language == "en")
        if plan.method == "frozen":
            tagger.freeze()
        elif not plan.train_embeddings:
            tagger.freeze_embeddings()
    # Starting from each label's share spares the first updates the finding that errors are rare.
    with torch.no_grad():
        torch.nn.init.normal_(tagger.head.weight, std=0.02)
        tagger.head.bias.copy_(torch.tensor([counts[label] + 1.0 for label in labels]).log())
    return tagger


def save_tagger(tagger: Tagger, folder: Path) -> None:
    tagger.save(folder)
    write_json(folder / LABELS, tagger.labels)


def open_tagger(folder: Path, method: str, language: str) -> Tagger:
    labels = read_json(folder / LABELS)
    if method == "bilstm":
        return BiLstmTagger.load(folder, labels)
    # Imported here, so that a BiLSTM never waits for transformers.
    from tensaku.detection.transformer import HEAD, TransformerTagger

    tagger = TransformerTagger(folder, labels, spaced=language == "en")
    tagger.head.load_state_dict(load_file(folder / HEAD))
    return tagger
