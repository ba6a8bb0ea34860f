# The error detector: labels, training, its model folder and its scores.

from tensaku.pipeline.detection_results import compares_correctors, work_folder
from tensaku.pipeline.detection_steps import DetectionBudget, DetectionTriggers

detection_triggers = DetectionTriggers(experiment, USES_CONDA)
detection_budget = DetectionBudget(experiment, local_cores)

DETECTING = work_folder(experiment)
LABELLED_TRAIN = DETECTING / "labelled" / "train.jsonl"
LABELLED_DEV = DETECTING / "labelled" / "dev.jsonl"
COMPARES = compares_correctors(experiment)
DETECTOR, DETECTION = [], []
if "detection" in experiment.systems:
    DETECTOR += [OUTPUT / "detection" / "model"]
    DETECTOR += [OUTPUT / "detection" / f"{test}.jsonl" for test in experiment.data.test]
    DETECTOR += [DETECTING / "scores" / f"{test}.json" for test in experiment.data.test]
    DETECTION += DETECTOR
    for name in experiment.detection.experiments:
        DETECTION += [OUTPUT / "detection" / f"{name}.tsv", DETECTING / f"{name}.json"]


# Label each token of the training corpora. The correctors' filters do not apply.
rule detection_label_training:
    input:
        triggers.training_files,
    output:
        labelled=LABELLED_TRAIN,
    log:
        LOGS / "detection_label_training.log",
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("detection_label"),
    params:
        settings=detection_triggers.labelled_training,
    script:
        "../../scripts/detection_label_training.py"


# Label each token of the dev set.
rule detection_label_dev:
    input:
        triggers.evaluation_files,
    output:
        labelled=LABELLED_DEV,
    log:
        LOGS / "detection_label_dev.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("detection_label", "evaluation"),
    params:
        settings=detection_triggers.labelled_evaluation,
    script:
        "../../scripts/detection_label_evaluation.py"


# Label each token of a test set.
rule detection_label_test:
    input:
        triggers.evaluation_files,
    output:
        labelled=DETECTING / "labelled/test/{test}.jsonl",
    log:
        LOGS / "detection_label_test/{test}.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("detection_label", "evaluation"),
    params:
        settings=detection_triggers.labelled_evaluation,
    script:
        "../../scripts/detection_label_evaluation.py"


# Download or copy the encoder. It runs where the workflow starts, as nodes may have no network.
rule detection_fetch_encoder:
    output:
        encoder=directory(DETECTING / "encoder"),
    log:
        LOGS / "detection_fetch_encoder.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("package"),
    params:
        settings=detection_triggers.encoder,
    script:
        "../../scripts/detection_fetch_encoder.py"


# Train, and keep the epoch with the best dev F1. Resumes from `state` beside its output.
rule detection_train:
    input:
        train=LABELLED_TRAIN,
        dev=LABELLED_DEV,
        encoder=detection_triggers.encoder_folder,
    output:
        trained=directory(DETECTING / "trained"),
    log:
        LOGS / "detection_train.log",
    priority: 2
    conda:
        tensaku_environment
    threads: detection_budget.threads
    resources:
        **detection_budget.of_training(),
    params:
        settings=detection_triggers.plan,
    script:
        "../../scripts/detection_train.py"


# Write the model folder.
rule detection_model:
    input:
        trained=DETECTING / "trained",
        data=[LABELLED_TRAIN, LABELLED_DEV],
    output:
        model=directory(OUTPUT / "detection/model"),
    log:
        LOGS / "detection_model.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("package"),
    params:
        settings=detection_triggers.detector,
    script:
        "../../scripts/detection_model.py"


# Find the errors of a test set as `tensaku detect` would, and count the right ones.
rule detection_test:
    input:
        model=OUTPUT / "detection/model",
        test=DETECTING / "labelled/test/{test}.jsonl",
        train=LABELLED_TRAIN,
    output:
        detections=OUTPUT / "detection/{test}.jsonl",
        scores=DETECTING / "scores/{test}.json",
    log:
        LOGS / "detection_test/{test}.log",
    priority: 3
    conda:
        tensaku_environment
    threads: detection_budget.threads
    resources:
        **detection_budget.of_detecting(),
    script:
        "../../scripts/detection_test.py"
