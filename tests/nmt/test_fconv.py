import subprocess
import sys
from itertools import product

import pytest
import torch
from torch.nn import functional

from tensaku.nmt.architecture import Architecture, Layer, Stack
from tensaku.nmt.fconv import Fconv
from tensaku.nmt.layers import Dropout
from tensaku.nmt.packing import Packed
from tensaku.nmt.search import beam_search
from tensaku.nmt.vocabulary import BOS, EOS, PAD, UNK

CPU = torch.device("cpu")
LAYERS = (Layer(8, 3), Layer(6, 4), Layer(6, 1))
SHAPE = Architecture(Stack(9, 64, LAYERS), Stack(6, 64, LAYERS), embedding=5, output_embedding=7)
SOURCES = [[4, EOS], [5, 6, 7, 8, 4, 5, EOS], [8, 8, 7, EOS]]
TARGETS = [[5, 4, 4, 5, EOS], [4, EOS], [5, 5, EOS]]
BANNED = [BOS, PAD, UNK]


@pytest.fixture(scope="module")
def weights():
    weights = Fconv.fresh(SHAPE, dropout=0, seed=1).state_dict()
    # Larger embeddings keep scores well apart, and lengths that differ from the norms matter.
    return {
        k: w * (8 if "embed" in k else 1.3 if "weight_g" in k else 1) for k, w in weights.items()
    }


@pytest.fixture(scope="module")
def model(weights):
    return Fconv.frozen(weights)


def logits(model, sources, targets):
    return model(Packed.of(sources, CPU), Packed.of(targets, CPU))


def mean_score(model, source, ids):
    scores = model.log_probabilities(Packed.of([source], CPU), Packed.of([[*ids, EOS]], CPU))
    return scores.mean().item()


@pytest.mark.parametrize(("before", "after"), [(1, 1), (2, 0), (1, 2), (0, 0)])
def test_windows_make_a_convolution_of_each_sentence_alone(before, after):
    torch.manual_seed(1)
    x, kernel = torch.randn(13, 2), torch.randn(before + after + 1, 2, 3)
    alone = [
        functional.conv1d(functional.pad(part.T, (before, after)), kernel.permute(2, 1, 0)).T
        for part in x.split([2, 7, 4])
    ]
    windows = Packed.of(SOURCES, CPU).windows(x, before, after)
    torch.testing.assert_close(windows @ kernel.flatten(0, 1), torch.cat(alone))


def test_logits_are_the_same_in_any_batch(model):
    alone = [logits(model, [s], [t]) for s, t in zip(SOURCES, TARGETS, strict=True)]
    torch.testing.assert_close(logits(model, SOURCES, TARGETS), torch.cat(alone))


def test_folding_the_weights_changes_nothing(model, weights):
    trainable = Fconv(SHAPE)
    trainable.load_state_dict(weights)
    assert torch.equal(logits(model, SOURCES, TARGETS), logits(trainable, SOURCES, TARGETS))


def test_weights_tell_their_architecture(weights):
    assert Architecture.of(weights) == SHAPE


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(1)
    dropped = Dropout(0.2)(torch.ones(25_001, 4))
    assert dropped.unique().tolist() == [0, 1.25]
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([0.2] * 4, abs=0.01)


def test_incremental_scores_equal_those_of_whole_sentences(model):
    for source, found in zip(SOURCES, beam_search(model, SOURCES, 5, BANNED), strict=True):
        expected = [mean_score(model, source, hypothesis.ids) for hypothesis in found]
        assert len(found) == 5
        assert [h.score for h in found] == pytest.approx(sorted(expected, reverse=True), rel=1e-5)


def test_a_wide_beam_finds_every_short_sentence(model):
    (found,) = beam_search(model, SOURCES[:1], 30, BANNED)
    short = {ids for length in (1, 2, 3) for ids in product([4, 5], repeat=length)}
    assert {tuple(h.ids) for h in found if len(h.ids) <= 3} == short


def test_a_hypothesis_that_never_ends_is_given_up_rather_than_cut(weights):
    bias = weights["decoder.fc3.bias"].clone()
    bias[EOS] = -1e4
    endless = Fconv.frozen(weights | {"decoder.fc3.bias": bias})
    assert beam_search(endless, SOURCES, 2, BANNED) == [[], [], []]


@pytest.mark.slow
def test_model_trainer_and_search_need_only_torch_and_numpy():
    code = (
        "import sys, torch, numpy; before = set(sys.modules)\n"
        "import tensaku.nmt.trainer, tensaku.nmt.search\n"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names - {'torch', 'numpy'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "tensaku\n"
