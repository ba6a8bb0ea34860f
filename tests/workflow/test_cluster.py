"""The cluster profiles, on the SLURM that .ci/slurm starts.

TENSAKU_TEST_SLURM must be set, so that the tests never submit to a user's real cluster unasked.
"""

import os
import re
import subprocess

import pytest
import yaml

from tensaku.resources import workflow_root

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("slurm"),
    pytest.mark.skipif("TENSAKU_TEST_SLURM" not in os.environ, reason="no SLURM to test on"),
]

PROFILES = workflow_root() / "profiles"
SLURM = ["--profile", str(PROFILES / "slurm"), "--slurm-init-seconds-before-status-checks", "1"]
QUICK = ["--seconds-between-status-checks", "1"]


def squeue(*arguments):
    return subprocess.check_output(["squeue", "--noheader", *arguments], text=True).split("\n")[:-1]


def test_slurm_runs_the_workflow(project):
    printed = project.change(tokenizations="char-char").run(*SLURM, *QUICK, cores=None)
    assert {row["system"] for row in project.scores()} == {"source", "nmt", "smt"}
    ids = re.findall(r"submitted with SLURM jobid (\d+)", printed)
    assert len(ids) == len(re.findall(r"^rule \w+:", printed, re.MULTILINE)) > 10
    assert "localrule report:" in printed
    assert not project.jobs("--dry-run")


def test_a_dead_runs_lock_stays_while_its_job_is_queued(project):
    target = "results/work/corpus/train.source.txt"
    hold = ["--default-resources", "slurm_extra='--hold'"]
    with project.started(target, *SLURM, *hold, cores=None) as process:
        project.wait_for(r"SLURM jobid \d+", process)
        job = re.search(r"SLURM jobid (\d+)", project.printed())[1]
    assert f"cluster jobs may not have: {job}" in project.run(target, succeeds=False)
    subprocess.run(["scancel", job], check=True)
    assert "Cleared the lock" in project.run(target)


def test_the_generic_profile_submits_through_any_command(project):
    profile = yaml.safe_load((PROFILES / "generic" / "config.yaml").read_text())
    profile |= {
        "cluster-generic-submit-cmd": "sbatch --parsable -o .snakemake/log/%j -J generic-{rule} "
        "-c {threads} --mem {resources.mem_mb} -t {resources.runtime}",
        "cluster-generic-status-cmd": 'sh -c \'squeue -h -j "$0" | grep -q . '
        "&& echo running || echo success'",
        "cluster-generic-cancel-cmd": "scancel",
    }
    (project.folder / "generic").mkdir()
    (project.folder / "generic" / "config.yaml").write_text(yaml.safe_dump(profile))
    target = "results/work/tokens/char/train.source.txt"
    project.run(target, "--profile", "generic", *QUICK, cores=None)
    assert (project.folder / target).is_file()
    assert "generic-tokenise" in squeue("--states", "all", "--format", "%j")
