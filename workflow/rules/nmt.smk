# The convolutional encoder-decoder, by either engine. It goes first, to keep the GPUs busy.


# Learn BPE or SentencePiece on the corrections.
rule learn_subwords:
    input:
        corrections=tokens("word", "correct" if IS_BEST else "train.target"),
    output:
        subwords=directory(WORK / "subwords/{model}-{size}"),
    log:
        LOGS / "learn_subwords/{model}-{size}.log",
    priority: 1
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("subwords"),
    script:
        "../../scripts/learn_subwords.py"


# Note where fairseq is: on PATH, or under --sdm conda in an environment made from envs/.
rule find_fairseq:
    output:
        FAIRSEQ,
    log:
        LOGS / "find_fairseq/{tokenization}.log",
    localrule: True
    conda:
        fairseq_environment
    threads: 1
    resources:
        **budget.of("stream", "evaluation"),
    params:
        settings=triggers.fairseq,
    shell:
        "command -v fairseq-train > {output:q} 2> {log:q}"


# Apply the subwords, build the dictionaries and number the pairs.
rule nmt_prepare:
    input:
        source=source_tokens,
        target=target_tokens,
        dev_source=WORK / "tokens/{tokenization}/dev.source.txt",
        dev_references=WORK / "tokens/{tokenization}/dev.references.txt",
        subwords=subword_model,
        fairseq=fairseq_location,
    output:
        prepared=directory(WORK / "nmt/{tokenization}/{engine}/prepared"),
    log:
        LOGS / "nmt_prepare/{tokenization}.{engine}.log",
    priority: 1
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("nmt_prepare"),
    script:
        "../../scripts/nmt_prepare.py"


# Train, and keep the epoch with the best dev GLEU. Resumes from `state` beside its output.
rule nmt_train:
    input:
        prepared=WORK / "nmt/{tokenization}/{engine}/prepared",
        dev=DEV,
        fairseq=fairseq_location,
    output:
        trained=directory(WORK / "nmt/{tokenization}/{engine}/trained"),
    log:
        LOGS / "nmt_train/{tokenization}.{engine}.log",
    priority: 2
    conda:
        tensaku_environment
    threads: budget.nmt_threads
    resources:
        **budget.of_nmt_training(),
    params:
        settings=triggers.nmt_training,
    script:
        "../../scripts/nmt_train.py"


# Write the model folder.
rule nmt_model:
    input:
        unpack(trained_network),
        data=[*PAIRS, DEV, *FURTHER_TRAINING],
    output:
        model=directory(OUTPUT / "nmt/{tokenization}/model"),
    log:
        LOGS / "nmt_model/{tokenization}.log",
    localrule: True
    conda:
        tensaku_environment
    threads: 1
    resources:
        **budget.of("package"),
    params:
        settings=triggers.nmt_model,
    script:
        "../../scripts/nmt_model.py"
