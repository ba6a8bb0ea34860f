# The result of `recipe: best`: its systems and language models, combined.


# Copy the masked language model. Compute nodes may have no network, so this runs locally.
rule copy_masked_lm:
    output:
        model=directory(WORK / "best/masked-lm"),
    log:
        LOGS / "copy_masked_lm.log",
    priority: 3
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("package"),
    params:
        settings=best_triggers.masked_lm,
    script:
        "../../scripts/copy_masked_lm.py"


# Choose the parts, their weights and the least score of an edit.
rule combine:
    input:
        unpack(combined_parts),
        dev=DEV,
        spared=rules.gather_correct_text.output.spared,
    output:
        training=WORK / "best/training.json",
    log:
        LOGS / "combine.log",
    conda:
        tensaku_environment
    threads: budget.all_threads
    resources:
        **budget.of("combine", "all"),
    params:
        settings=best_triggers.combination,
    script:
        "../../scripts/combine.py"


# Write the model folder.
rule best_model:
    input:
        unpack(combined_parts),
        training=rules.combine.output.training,
        data=[*PAIRS, DEV, CORRECT, *SYNTHETIC],
    output:
        model=directory(OUTPUT / "best/model"),
    log:
        LOGS / "best_model.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("package"),
    params:
        settings=best_triggers.model,
    script:
        "../../scripts/best_model.py"


# Correct a test set as `tensaku correct` would.
rule best_correct:
    input:
        model=rules.best_model.output.model,
        test=WORK / "corpus/test/{test}.jsonl",
    output:
        corrections=OUTPUT / "best/{test}.txt",
    log:
        LOGS / "best_correct/{test}.log",
    priority: 3
    conda:
        tensaku_environment
    threads: budget.all_threads
    resources:
        **budget.of("combine", "all"),
    script:
        "../../scripts/correct.py"
