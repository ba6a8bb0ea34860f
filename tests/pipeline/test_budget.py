from types import SimpleNamespace

import pytest

from tensaku.pipeline.budget import Budget
from tensaku.settings.experiment import Experiment

JOB = SimpleNamespace(tokenization="char-char")


def budget(folder, megabytes, cores, **config):
    for name in ("train", "dev", "test"):
        with (folder / f"{name}.tsv").open("wb") as file:
            file.truncate(megabytes * 10**6 if name == "train" else 1000)
    data = {name: folder / f"{name}.tsv" for name in ("train", "dev", "test")}
    return Budget(Experiment.model_validate({"data": data, **config}), lambda: cores)


def test_requests_grow_with_the_corpus_and_with_each_retry(tmp_path):
    def requests(megabytes, attempt):
        resources = budget(tmp_path, megabytes, None).of("tables")
        return resources["mem_mb"](JOB, attempt), resources["runtime"](JOB, attempt)

    for column in zip(requests(1, 1), requests(200, 1), requests(200, 2), strict=True):
        assert column[0] < column[1] < column[2]


@pytest.mark.parametrize(
    ("gpus", "cores", "config", "expected"),
    [
        ("", 2, {}, (0, 1, 1)),
        ("", 12, {}, (0, 2, 2)),
        ("", 8, {"systems": "nmt", "tokenizations": "char-char"}, (0, 8, 8)),
        ("0", 16, {}, (1, 1, 5)),
        ("0,1,2,3", 16, {"nmt": {"gpus": 2}}, (2, 2, 4)),
        ("0", 12, {"nmt": {"gpus": 0}}, (0, 2, 2)),
        ("", None, {}, (1, 1, 6)),
        ("0", None, {"nmt": {"size": "small"}}, (0, 6, 6)),
    ],
)
def test_cores_that_gpu_jobs_leave_are_shared(tmp_path, monkeypatch, gpus, cores, config, expected):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", gpus)
    planned = budget(tmp_path, 10, cores, **config)
    assert (planned.gpus(JOB), planned.nmt_threads(JOB), planned.smt_threads(JOB)) == expected
