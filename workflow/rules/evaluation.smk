# Correcting the test sets, and comparing the systems.


# Correct a test set as `tensaku correct` would.
rule nmt_correct:
    input:
        model=OUTPUT / "nmt/{tokenization}/model",
        test=WORK / "corpus/test/{test}.jsonl",
    output:
        corrections=OUTPUT / "nmt/{tokenization}/{test}.txt",
    log:
        LOGS / "nmt_correct/{tokenization}.{test}.log",
    priority: 3
    conda:
        tensaku_environment
    threads: budget.nmt_correcting_threads
    resources:
        **budget.of_nmt_correcting(),
    script:
        "../../scripts/correct.py"


# A rule of its own, so that a profile can keep it off the GPU partition.
rule smt_correct:
    input:
        model=OUTPUT / "smt/{tokenization}/model",
        test=WORK / "corpus/test/{test}.jsonl",
    output:
        corrections=OUTPUT / "smt/{tokenization}/{test}.txt",
    log:
        LOGS / "smt_correct/{tokenization}.{test}.log",
    priority: 3
    conda:
        tensaku_environment
    threads: budget.smt_threads
    resources:
        **budget.of("correct", "all"),
    script:
        "../../scripts/correct.py"


# Score every variant in the output folder, also those that this run leaves alone.
rule scores:
    input:
        models=MODELS,
        corrections=CORRECTIONS,
        tests=TESTS if COMPARES else [],
        detection=DETECTOR,
    output:
        scores=OUTPUT / "scores.tsv",
    log:
        LOGS / "scores.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("report", "evaluation"),
    params:
        settings=triggers.scores,
    script:
        "../../scripts/scores.py"


# Write the report, and its tables as TSV and LaTeX.
rule report:
    input:
        models=MODELS,
        corrections=CORRECTIONS,
        corpora=[*TESTS, DEV, rules.count_overlap.output.counts] if COMPARES else [],
        detection=DETECTION,
    output:
        page=OUTPUT / "report.html",
        tables=directory(OUTPUT / "tables"),
    log:
        LOGS / "report.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("report", "evaluation"),
    params:
        settings=triggers.report,
        experiments=detection_triggers.unlisted_experiments,
    script:
        "../../scripts/report.py"
