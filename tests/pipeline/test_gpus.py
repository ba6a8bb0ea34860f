import os
import tempfile
import threading

import pytest

from tensaku.errors import TensakuError
from tensaku.pipeline.gpus import hold_gpus, visible_gpus


@pytest.fixture(autouse=True)
def machine(four_gpus, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", four_gpus["PATH"])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")  # so that it is restored afterwards
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")


@pytest.mark.parametrize(
    ("setting", "names"),
    [(None, "0 1 2 3"), ("3, 1", "3 1"), ("", ""), ("-1", ""), ("2,-1,1", "2"), ("GPU-b", "GPU-b")],
)
def test_cuda_visible_devices_is_read_as_cuda_reads_it(setting, names):
    if setting is not None:
        os.environ["CUDA_VISIBLE_DEVICES"] = setting
    assert list(visible_gpus()) == names.split()


def test_a_job_waits_until_its_gpu_is_free():
    entered = threading.Event()

    def second():
        with hold_gpus(1):
            entered.set()

    os.environ["CUDA_VISIBLE_DEVICES"] = "2"
    with hold_gpus(1) as held:
        threading.Thread(target=second).start()
        assert held == ["2"]
        assert not entered.wait(0.3)
    assert entered.wait(30)


def test_a_job_without_gpus_sees_none():
    with hold_gpus(0):
        assert os.environ["CUDA_VISIBLE_DEVICES"] == ""


def test_asking_for_more_than_there_are_is_refused():
    with pytest.raises(TensakuError, match=r"asks for 5 GPU\(s\) and sees 4"), hold_gpus(5):
        pass
