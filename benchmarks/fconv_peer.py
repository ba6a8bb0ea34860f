"""fairseq's side of the fconv benchmarks. fairseq's Python runs it, so it imports no tensaku.

It loads a model, and then answers each line of JSON on standard input with one on standard output.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import torch
from fairseq import options, tasks
from fairseq.data import data_utils
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.trainer import Trainer
from safetensors.torch import load_file

Work = Callable[[Any], tuple[float, Any]]  # a request, to CPU seconds and a result


def decoder(config: Any, task: Any, model: Any) -> Work:
    """Searches a batch of source ids, as fairseq-generate does."""
    config.generation.beam = 12
    model.prepare_for_inference_(config)
    generator = task.build_generator([model], config.generation)

    def decode(sources: list[list[int]]) -> tuple[float, Any]:
        rows = [torch.tensor(source) for source in sources]
        tokens = data_utils.collate_tokens(rows, task.source_dictionary.pad(), left_pad=True)
        inputs = {"src_tokens": tokens, "src_lengths": torch.tensor([len(row) for row in rows])}
        start = time.process_time()
        found = task.inference_step(generator, [model], {"net_input": inputs})
        return time.process_time() - start, [best["tokens"][:-1].tolist() for best, *_ in found]

    return decode


def trainer(config: Any, task: Any, model: Any) -> Work:
    """Takes an update on the training pairs with the given numbers, as fairseq-train does."""
    task.load_dataset("train")
    pairs = task.dataset("train")
    training = Trainer(config, task, model, task.build_criterion(config.criterion))
    training.lr_step_begin_epoch(1)

    def update(numbers: list[int]) -> tuple[float, Any]:
        start = time.process_time()
        log = training.train_step([pairs.collater([pairs[at] for at in numbers])])
        return time.process_time() - start, float(log["loss"])

    return update


def main(job: str, weights: str, *flags: str) -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    arguments = options.parse_args_and_arch(options.get_training_parser(), list(flags))
    config = convert_namespace_to_omegaconf(arguments)
    task = tasks.setup_task(config.task)
    model = task.build_model(config.model)
    model.load_state_dict(load_file(weights), strict=True)
    work = {"decode": decoder, "train": trainer}[job](config, task, model)
    for line in sys.stdin:
        print(json.dumps(work(json.loads(line))), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
