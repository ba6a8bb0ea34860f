# From the users' corpora, in any format, to cleaned text.


# Normalise and filter the training pairs, and count what each filter drops.
rule read_training:
    input:
        triggers.training_files,
    output:
        source=WORK / "corpus/train.source.txt",
        target=WORK / "corpus/train.target.txt",
        counts=WORK / "corpus/train.counts.json",
    log:
        LOGS / "read_training.log",
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream"),
    params:
        settings=triggers.training,
    script:
        "../../scripts/read_training.py"


# Normalise the correct text for the language models.
rule read_monolingual:
    input:
        triggers.monolingual_files,
    output:
        text=WORK / "corpus/monolingual.txt",
        counts=WORK / "corpus/monolingual.counts.json",
    log:
        LOGS / "read_monolingual.log",
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream", "monolingual"),
    params:
        settings=triggers.monolingual,
    script:
        "../../scripts/read_monolingual.py"


# Read the dev set as it was typed.
rule read_dev:
    input:
        triggers.evaluation_files,
    output:
        examples=DEV,
    log:
        LOGS / "read_dev.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream", "evaluation"),
    params:
        settings=triggers.evaluation,
    script:
        "../../scripts/read_evaluation.py"


# Read a test set as it was typed.
rule read_test:
    input:
        triggers.evaluation_files,
    output:
        examples=WORK / "corpus/test/{test}.jsonl",
    log:
        LOGS / "read_test/{test}.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream", "evaluation"),
    params:
        settings=triggers.evaluation,
    script:
        "../../scripts/read_evaluation.py"


# Count the dev and test sentences that the systems are trained on.
rule count_overlap:
    input:
        training=[*PAIRS, *USED_MONOLINGUAL],
        dev=DEV,
        tests=TESTS,
    output:
        counts=WORK / "corpus/overlap.json",
    log:
        LOGS / "count_overlap.log",
    priority: 3
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream"),
    script:
        "../../scripts/count_overlap.py"
