# The experiments of Nagata et al. (2022), with a job for each size and seed.

from tensaku.pipeline.detection_steps import curve_runs, synthetic_runs

LABELLED_TESTS = [DETECTING / "labelled/test" / f"{test}.jsonl" for test in experiment.data.test]
# The generated Japanese types are among those that its test sets already have.
REAL_TESTS = LABELLED_TESTS
if experiment.detection.language == "en":
    REAL_TESTS = [DETECTING / "labelled/five-types" / test.name for test in LABELLED_TESTS]


wildcard_constraints:
    method="fine-tuned|frozen|bilstm",
    sentences="[1-9][0-9]*|all",
    k="[0-9]+",
    seed="[0-9]+",


# Train one method on a sample of the sentences, and score it on every test set.
rule detection_curve_run:
    input:
        train=LABELLED_TRAIN,
        dev=LABELLED_DEV,
        tests=LABELLED_TESTS,
        encoder=detection_triggers.encoder_folder,
    output:
        record=DETECTING / "curves/{method}.{sentences}.{seed}.json",
    log:
        LOGS / "detection_curve_run/{method}.{sentences}.{seed}.log",
    conda:
        tensaku_environment
    threads: 1
    resources:
        **detection_budget.of_training(),
    params:
        settings=detection_triggers.curve_run,
    script:
        "../../scripts/detection_curve_run.py"


# Learning curves, precision against recall, recall by error type, and out of domain.
rule detection_curves:
    input:
        parts=curve_runs(experiment),
    output:
        table=OUTPUT / "detection/curves.tsv",
        summary=DETECTING / "curves.json",
    log:
        LOGS / "detection_curves.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream", "evaluation"),
    script:
        "../../scripts/detection_gather.py"


# Put one error into each clean sentence, until every type has enough.
rule detection_generate:
    input:
        detection_triggers.clean_text_files,
    output:
        sets=directory(DETECTING / "labelled/synthetic"),
        label_files=directory(OUTPUT / "detection/synthetic"),
        summary=DETECTING / "synthetic/sets.json",
    log:
        LOGS / "detection_generate.log",
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("detection_label", "monolingual"),
    params:
        settings=detection_triggers.synthetic_sets,
    script:
        "../../scripts/detection_generate.py"


# Find the five generated English types among the errors of a test set.
rule detection_label_five_types:
    input:
        triggers.evaluation_files,
    output:
        labelled=DETECTING / "labelled/five-types/{test}.jsonl",
    log:
        LOGS / "detection_label_five_types/{test}.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("detection_label", "evaluation"),
    params:
        settings=detection_triggers.labelled_evaluation,
    script:
        "../../scripts/detection_label_five_types.py"


# Train on 2^k synthetic sentences a type, and score on synthetic errors and on real ones.
rule detection_synthetic_run:
    input:
        sets=DETECTING / "labelled/synthetic",
        tests=REAL_TESTS,
        encoder=detection_triggers.encoder_folder,
    output:
        record=DETECTING / "synthetic/k{k}.{seed}.json",
    log:
        LOGS / "detection_synthetic_run/{k}.{seed}.log",
    conda:
        tensaku_environment
    threads: 1
    resources:
        **detection_budget.of_training(),
    params:
        settings=detection_triggers.plan,
    script:
        "../../scripts/detection_synthetic_run.py"


# Synthetic errors, and synthetic to real.
rule detection_synthetic:
    input:
        parts=[DETECTING / "synthetic/sets.json", *synthetic_runs(experiment)],
    output:
        table=OUTPUT / "detection/synthetic.tsv",
        summary=DETECTING / "synthetic.json",
    log:
        LOGS / "detection_synthetic.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream", "evaluation"),
    script:
        "../../scripts/detection_gather.py"
