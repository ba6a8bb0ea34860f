# The systems of `recipe: best`. Each training resumes from `state` beside its output.


# Number the synthetic pairs and the mixed ones, with the same dictionaries.
rule nmt_prepare_both:
    input:
        synthetic=pairs_in_tokens("synthetic"),
        mixed=pairs_in_tokens("mixed"),
        dev_source=WORK / "tokens/{tokenization}/mixed-dev.source.txt",
        dev_references=WORK / "tokens/{tokenization}/mixed-dev.references.txt",
        subwords=subword_model,
    output:
        synthetic=directory(WORK / "nmt/{tokenization}/best/synthetic"),
        mixed=directory(WORK / "nmt/{tokenization}/best/mixed"),
    log:
        LOGS / "nmt_prepare_both/{tokenization}.log",
    priority: 2
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("nmt_prepare", "synthetic"),
    params:
        settings=best_triggers.preparation,
    script:
        "../../scripts/nmt_prepare_both.py"


# Train on the synthetic pairs, in one pass.
rule nmt_pretrain:
    input:
        prepared=WORK / "nmt/{tokenization}/best/synthetic",
        dev=MIXED_DEV,
        vectors=experiment.best.embeddings or [],
    output:
        trained=directory(WORK / "nmt/{tokenization}/best/pretraining/trained"),
    log:
        LOGS / "nmt_pretrain/{tokenization}.log",
    priority: 2
    conda:
        tensaku_environment
    threads: budget.nmt_threads
    resources:
        **budget.of_nmt_training("synthetic"),
    params:
        settings=best_triggers.pretraining,
    script:
        "../../scripts/nmt_pretrain.py"


# Fine-tune one network of the ensemble, and average its best epochs.
rule nmt_fine_tune:
    input:
        prepared=WORK / "nmt/{tokenization}/best/mixed",
        pretrained=rules.nmt_pretrain.output.trained,
        dev=MIXED_DEV,
    output:
        trained=directory(WORK / "nmt/{tokenization}/best/{member}/trained"),
    log:
        LOGS / "nmt_fine_tune/{tokenization}.{member}.log",
    wildcard_constraints:
        member="[0-9]+",
    priority: 2
    conda:
        tensaku_environment
    threads: budget.nmt_threads
    resources:
        **budget.of_nmt_training(),
    params:
        settings=best_triggers.fine_tuning,
    script:
        "../../scripts/nmt_fine_tune.py"


# Train the edit tagger on the synthetic pairs.
rule tagger_pretrain:
    input:
        synthetic=SYNTHETIC,
        mixed=MIXED,
    output:
        trained=directory(WORK / "tagger/pretraining/trained"),
    log:
        LOGS / "tagger_pretrain.log",
    priority: 1
    conda:
        tensaku_environment
    threads: budget.smt_threads
    resources:
        **budget.of("tagger", "synthetic"),
    params:
        settings=best_triggers.seeded_words,
    script:
        "../../scripts/tagger_pretrain.py"


# Fine-tune it.
rule tagger_fine_tune:
    input:
        pretrained=rules.tagger_pretrain.output.trained,
        real=PAIRS,
    output:
        trained=directory(WORK / "tagger/trained"),
    log:
        LOGS / "tagger_fine_tune.log",
    priority: 1
    conda:
        tensaku_environment
    threads: budget.smt_threads
    resources:
        **budget.of("tagger"),
    params:
        settings=best_triggers.seeded_words,
    script:
        "../../scripts/tagger_fine_tune.py"


# Extract phrases from the real and the synthetic pairs, and join the two tables.
rule smt_joint_table:
    input:
        real=pairs_in_tokens("train"),
        identity=target_in_source_unit,
        synthetic=pairs_in_tokens("synthetic"),
    output:
        tables=directory(WORK / "smt/{tokenization}/best/tables"),
        compiled=WORK / "smt/{tokenization}/best/tables.bin",
    log:
        LOGS / "smt_joint_table/{tokenization}.log",
    conda:
        tensaku_environment
    threads: budget.smt_threads
    resources:
        **budget.of("tables", "synthetic"),
    params:
        settings=triggers.smt_tables,
    script:
        "../../scripts/smt_joint_table.py"


# Tune the weights on GLEU.
rule smt_tune_gleu:
    input:
        tables=WORK / "smt/{tokenization}/best/tables.bin",
        language_model=compiled_language_model,
        dev_source=WORK / "tokens/{tokenization}/mixed-dev.source.txt",
        dev_references=WORK / "tokens/{tokenization}/mixed-dev.references.txt",
    output:
        training=WORK / "smt/{tokenization}/best/training.json",
    log:
        LOGS / "smt_tune_gleu/{tokenization}.log",
    conda:
        tensaku_environment
    threads: budget.smt_threads
    resources:
        **budget.of("tune", "all"),
    params:
        settings=best_triggers.smt_tuning,
    script:
        "../../scripts/smt_tune_gleu.py"
