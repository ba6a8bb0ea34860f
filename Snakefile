# From learner corpora to trained correctors and their comparison. See docs/config.md.


include: "workflow/rules/setup.smk"
include: "workflow/rules/inputs.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/tokens.smk"
include: "workflow/rules/nmt.smk"
include: "workflow/rules/alignment.smk"
include: "workflow/rules/language_model.smk"
include: "workflow/rules/smt.smk"
include: "workflow/rules/moses.smk"
include: "workflow/rules/synthetic.smk"
include: "workflow/rules/best_systems.smk"
include: "workflow/rules/combination.smk"
include: "workflow/rules/detection.smk"
include: "workflow/rules/detection_experiments.smk"
include: "workflow/rules/evaluation.smk"


rule all:
    default_target: True
    input:
        MODELS,
        CORRECTIONS,
        DETECTION,
        rules.scores.output,
        rules.report.output,
    localrule: True
