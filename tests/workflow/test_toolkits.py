"""The paper's own toolkits as engines of the workflow."""

import os
import shutil

import pytest

import tensaku

pytestmark = pytest.mark.slow


def assert_corrects_like_the_workflow(project, variant, engine):
    assert {row["engine"] for row in project.scores() if row["system"] != "source"} == {engine}
    sources = [row.split("\t")[0] for row in (project.folder / "test.tsv").read_text().splitlines()]
    results = tensaku.load(project.results / variant / "model").correct(sources)
    expected = (project.results / variant / "held.txt").read_text().splitlines()
    assert [result.correction for result in results] == expected
    assert not project.jobs("--dry-run")


@pytest.mark.skipif(not shutil.which("fairseq-train"), reason="fairseq is not on PATH")
def test_fairseq(project):
    project.change(systems="nmt", tokenizations="char-word", nmt={"engine": "fairseq"}).run()
    assert_corrects_like_the_workflow(project, "nmt/char-word", "fairseq")
    log = (project.results / "logs/nmt_train/char-word.fairseq.log").read_text()
    assert "fairseq_cli.train" in log


@pytest.mark.skipif(
    not {"MOSES_ROOT", "GIZA_BIN"} <= set(os.environ), reason="MOSES_ROOT and GIZA_BIN are not set"
)
def test_moses(project):
    programs = {"moses_root": os.environ["MOSES_ROOT"], "giza_bin": os.environ["GIZA_BIN"]}
    project.change(systems="smt", tokenizations="char-word", smt={"engine": "moses", **programs})
    project.run()
    assert_corrects_like_the_workflow(project, "smt/char-word", "moses")
    assert "Model4" in (project.results / "logs/giza_align/char-word.forward.log").read_text()
    project.write("dev.tsv", ["猫を好きです。\t猫が好きです。"])
    assert "giza_align" not in project.jobs("--dry-run")


@pytest.mark.skipif(not shutil.which("lmplz"), reason="lmplz is not on PATH")
def test_lmplz_serves_the_built_in_engine(project):
    project.change(systems="smt", tokenizations="char-char", smt={"lm": {"estimator": "lmplz"}})
    assert "lmplz: 5-grams" in project.run("--until", "compile_language_model")


@pytest.mark.skipif("TENSAKU_FULL_UNIDIC" not in os.environ, reason="no full UniDic is named")
def test_full_unidic(project, caplog):
    folder = os.environ["TENSAKU_FULL_UNIDIC"]
    project.change(systems="smt", tokenizations="word-word", dictionary=folder).run()
    assert "unidic-lite" not in "".join(row["signature"] for row in project.scores())
    model = project.results / "smt/word-word/model"
    (result,) = tensaku.load(model).correct(["私は学校を行きます。"])
    assert result.correction.startswith("私")
    assert not caplog.text
    tensaku.load(model, dictionary="unidic-lite")
    assert "but is applied with unidic-lite" in caplog.text


@pytest.mark.skipif("TENSAKU_TEST_CONDA" not in os.environ, reason="no conda to test with")
def test_snakemake_makes_fairseqs_environment(project, tmp_path):
    folders = [
        folder for folder in os.get_exec_path() if not shutil.which("fairseq-train", path=folder)
    ]
    project.env |= {"PATH": os.pathsep.join([*folders, os.environ["TENSAKU_TEST_CONDA"]])}
    project.change(systems="nmt", tokenizations="char-char", nmt={"engine": "fairseq"})
    assert "is not on PATH" in project.run(succeeds=False)
    project.run("--sdm", "conda", "--conda-prefix", str(tmp_path), "--until", "nmt_train")
    location = (project.results / "work/nmt/char-char/fairseq/location.txt").read_text()
    assert location.startswith(str(tmp_path))
    assert (project.results / "work/nmt/char-char/fairseq/trained/training.json").is_file()
