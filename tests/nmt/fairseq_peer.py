"""What the real fairseq makes of given weights and batches. fairseq's Python runs this.

Its argument is a JSON list of jobs. A job without `updates` records only logits and loss.
"""

import json
import sys

import torch
from fairseq import options, tasks
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.trainer import Trainer
from safetensors.torch import load_file, save_file


def run(job):
    arguments = options.parse_args_and_arch(options.get_training_parser(), job["flags"])
    config = convert_namespace_to_omegaconf(arguments)
    task = tasks.setup_task(config.task)
    task.load_dataset("train")
    pairs = task.dataset("train")
    model, criterion = task.build_model(config.model), task.build_criterion(config.criterion)
    model.load_state_dict(load_file(job["weights"]), strict=True)
    batches = [pairs.collater([pairs[at] for at in batch]) for batch in job["batches"]]
    first = batches[0]
    order = first["id"].argsort()
    with torch.no_grad():
        logits = model(**first["net_input"])[0][order][first["target"][order] != 1]
    loss, tokens, _ = criterion(model, first)
    found = {"logits": logits, "loss": loss.detach() / tokens}
    if job["updates"]:
        (loss / tokens).backward()
        found |= {f"gradient/{name}": p.grad.clone() for name, p in model.named_parameters()}
        trainer = Trainer(config, task, model, criterion)
        trainer.lr_step_begin_epoch(1)
        for batch, dev_loss in zip(batches, job["updates"], strict=True):
            trainer.train_step([batch])
            trainer.lr_step(1, dev_loss)
        found |= {f"weight/{name}": weight for name, weight in model.state_dict().items()}
    save_file({name: tensor.contiguous() for name, tensor in found.items()}, job["out"])


if __name__ == "__main__":
    for job in json.loads(sys.argv[1]):
        run(job)
