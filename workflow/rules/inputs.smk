# The files of each step, where they depend on the config.

from tensaku.resources import workflow_root
from tensaku.text.tokenise import units

FOLDERS = [OUTPUT / system / tokenization for system, tokenization in experiment.chosen()]
FOLDERS += [OUTPUT / "best"] if IS_BEST and FOLDERS else []
MODELS = [folder / "model" for folder in FOLDERS]
CORRECTIONS = [folder / f"{test}.txt" for folder in FOLDERS for test in experiment.data.test]
TESTS = [WORK / "corpus" / "test" / f"{test}.jsonl" for test in experiment.data.test]
DEV = WORK / "corpus" / "dev.jsonl"
PAIRS = [WORK / "corpus" / "train.source.txt", WORK / "corpus" / "train.target.txt"]

MIXED_DEV = WORK / "corpus" / "mixed-dev.jsonl"
SYNTHETIC = [WORK / "corpus" / f"synthetic.{side}.txt" for side in ("source", "target")]
MIXED = [WORK / "corpus" / f"mixed.{side}.txt" for side in ("source", "target")]
CORRECT = WORK / "corpus" / "correct.txt"

# Under the paper's recipe, monolingual text serves only the phrase-based system.
MONOLINGUAL = [WORK / "corpus" / "monolingual.txt"] if experiment.data.monolingual else []
USED_MONOLINGUAL = MONOLINGUAL if "smt" in experiment.systems else []
USED_MONOLINGUAL = [CORRECT] if IS_BEST else USED_MONOLINGUAL
FURTHER_TRAINING = SYNTHETIC if IS_BEST else []


def tokens(unit, text):
    return WORK / "tokens" / unit / f"{text}.txt"


def source_tokens(wildcards):
    return tokens(units(wildcards.tokenization)[0], "train.source")


def target_tokens(wildcards):
    return tokens(units(wildcards.tokenization)[1], "train.target")


def target_in_source_unit(wildcards):
    return tokens(units(wildcards.tokenization)[0], "train.target")


def pairs_in_tokens(corpus):
    def files(wildcards):
        source, target = units(wildcards.tokenization)
        return [tokens(source, f"{corpus}.source"), tokens(target, f"{corpus}.target")]

    return files


def correct_text(wildcards):
    if IS_BEST:
        return tokens(wildcards.unit, "correct")
    return tokens(wildcards.unit, "monolingual" if MONOLINGUAL else "train.target")


def subword_model(wildcards):
    if "word" not in units(wildcards.tokenization):
        return []
    subwords = experiment.nmt_for(wildcards.tokenization).subwords
    return WORK / "subwords" / f"{subwords.model}-{subwords.size}"


def fairseq_location(wildcards):
    """Ancient, since finding the same fairseq elsewhere is no reason to train again."""
    if wildcards.engine != "fairseq":
        return []
    return ancient(str(FAIRSEQ).format(tokenization=wildcards.tokenization))


def fairseq_environment(wildcards):
    name = "fairseq-cuda.yaml" if budget.gpus(wildcards) else "fairseq.yaml"
    return str(workflow_root() / "envs" / name)


def engine_folder(system, tokenization):
    engine = "best" if IS_BEST else experiment.settings_for(system, tokenization).engine
    return WORK / system / tokenization / engine


def trained_network(wildcards):
    folder = engine_folder("nmt", wildcards.tokenization)
    if not IS_BEST:
        return {"prepared": folder / "prepared", "trained": folder / "trained"}
    first, *further = (folder / str(n + 1) / "trained" for n in range(experiment.best.ensemble))
    return {"prepared": folder / "mixed", "trained": first, "further": further}


def links(wildcards):
    aligner = experiment.smt_for(wildcards.tokenization).aligner
    return WORK / "smt" / wildcards.tokenization / "builtin" / f"{aligner}.links"


def language_model_folder(tokenization):
    unit, order, estimator = experiment.language_model_of(tokenization)
    return WORK / "lm" / f"{unit}-{order}-{estimator}"


def arpa(wildcards):
    return language_model_folder(wildcards.tokenization) / "lm.arpa.gz"


def compiled_language_model(wildcards):
    return language_model_folder(wildcards.tokenization) / "lm.bin"


def tuned_tables(wildcards):
    folder = engine_folder("smt", wildcards.tokenization)
    return {
        "tables": folder / "tables",
        "compiled_tables": folder / "tables.bin",
        "training": folder / "training.json",
    }


def combined_parts(wildcards):
    """By their names in the model, with `_` for `-`."""
    parts = {f"{s}-{t}": OUTPUT / s / t / "model" for s, t in experiment.chosen()}
    if "nmt" in experiment.systems:
        parts["tagger"] = WORK / "tagger/trained"
    estimator = experiment.smt.lm.estimator or "builtin"
    parts["class-lm"] = WORK / "lm" / f"class-5-{estimator}" / "lm.bin"
    if experiment.best.masked_lm:
        parts["masked-lm"] = WORK / "best/masked-lm"
    return {name.replace("-", "_"): path for name, path in parts.items()}
