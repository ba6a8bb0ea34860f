# Correcting the test sets, and comparing the systems.


# Correct a test set as `tensaku correct` would.
rule correct:
    input:
        model=OUTPUT / "{system}/{tokenization}/model",
        test=WORK / "corpus/test/{test}.jsonl",
    output:
        corrections=OUTPUT / "{system}/{tokenization}/{test}.txt",
    log:
        LOGS / "correct/{system}.{tokenization}.{test}.log",
    priority: 3
    conda:
        tensaku_environment
    threads: budget.correcting_threads
    resources:
        **budget.of_correcting(),
    script:
        "../../scripts/correct.py"


# Score every variant in the output folder, also those that this run leaves alone.
rule scores:
    input:
        models=MODELS,
        corrections=CORRECTIONS,
        tests=TESTS,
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
        tests=TESTS,
        dev=DEV,
        overlap=rules.count_overlap.output.counts,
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
    script:
        "../../scripts/report.py"
