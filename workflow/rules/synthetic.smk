# The data of `recipe: best`: correct text, and pairs made from it.


# Gather the correct text, and keep some of it for tuning.
rule gather_correct_text:
    input:
        training=triggers.training_files,
        monolingual=MONOLINGUAL,
        corrections=PAIRS[1],
    output:
        text=WORK / "corpus/text.txt",
        spared=WORK / "corpus/spared.txt",
        correct=CORRECT,
    log:
        LOGS / "gather_correct_text.log",
    priority: 2
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream", "all"),
    params:
        settings=best_triggers.correct_text,
    script:
        "../../scripts/gather_correct_text.py"


# Add sentences that need no change to the dev set.
rule mix_dev:
    input:
        dev=DEV,
        spared=rules.gather_correct_text.output.spared,
    output:
        dev=MIXED_DEV,
    log:
        LOGS / "mix_dev.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream", "evaluation"),
    params:
        settings=best_triggers.seed,
    script:
        "../../scripts/mix_dev.py"


# Make errors in the correct text, and mix some of these pairs with the real ones.
rule synthesise:
    input:
        text=rules.gather_correct_text.output.text,
        real=PAIRS,
    output:
        synthetic=SYNTHETIC,
        mixed=MIXED,
    log:
        LOGS / "synthesise.log",
    priority: 2
    conda:
        tensaku_environment
    threads: budget.all_threads
    resources:
        **budget.of("synthesise", "all"),
    params:
        settings=best_triggers.synthesis,
    script:
        "../../scripts/synthesise.py"


# Write the correct text as classes of words.
rule word_classes:
    input:
        text=CORRECT,
    output:
        tokens=tokens("class", "correct"),
    log:
        LOGS / "word_classes.log",
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("stream", "all"),
    params:
        settings=best_triggers.words,
    script:
        "../../scripts/word_classes.py"
