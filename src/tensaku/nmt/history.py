"""The epochs of a run, and the weights of the best. Both engines keep them alike."""

import logging
import math
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tensaku.errors import TensakuError, input_error
from tensaku.nmt import layout, schedule
from tensaku.settings.nmt import Recipe
from tensaku.store.files import atomic, write_json

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Epoch:
    epoch: int  # from 1
    train_loss: float  # bits a target token, as is the next
    dev_loss: float
    gleu: float
    rate: float  # at the epoch's end
    seconds: float


class History:
    """Only the best epoch's weights are kept in the `state` folder, so its size is bounded."""

    def __init__(self, state: Path, records: Iterable[dict[str, Any]] = ()) -> None:
        self._state = state
        self.epochs = [Epoch(**record) for record in records]

    def records(self) -> list[dict[str, Any]]:
        return [asdict(epoch) for epoch in self.epochs]

    def dev_losses(self) -> list[float]:
        return [epoch.dev_loss for epoch in self.epochs]

    def best(self) -> Epoch:
        """The first epoch with the highest dev GLEU."""
        return max(self.epochs, key=lambda epoch: epoch.gleu)

    def weights(self, epoch: int) -> Path:
        return self._state / f"epoch-{epoch}.safetensors"

    def add(self, epoch: Epoch) -> None:
        self.epochs.append(epoch)
        logger.info(
            "Epoch %d: loss %.3f, dev loss %.3f, dev GLEU %.2f%s, rate %.3g, %.0f s",
            *(epoch.epoch, epoch.train_loss, epoch.dev_loss, epoch.gleu),
            *(" (best)" if self.best() is epoch else "", epoch.rate, epoch.seconds),
        )

    def prune(self) -> None:
        """Delete the weights of the other epochs. Save the records first: they name the best."""
        for epoch in self.epochs:
            if epoch is not self.best():
                self.weights(epoch.epoch).unlink(missing_ok=True)

    def is_complete(self, recipe: Recipe, max_epochs: int) -> bool:
        return len(self.epochs) >= max_epochs or schedule.has_ended(recipe, self.dev_losses())

    def can_give(self, max_epochs: int) -> bool:
        """Whether the weights kept are those that a run of at most `max_epochs` would keep."""
        if self.epochs and self.best().epoch > max_epochs:
            logger.info("The weights kept are from after epoch %d; starting afresh", max_epochs)
            return False
        return True

    def write_result(self, max_epochs: int, out: Path) -> None:
        best = self.best()
        if not (weights := self.weights(best.epoch)).exists():
            raise input_error(weights, None, f"missing; delete {self._state} and train again")
        with atomic(out) as folder:
            training = {"epochs": self.records()[:max_epochs], "chosen": best.epoch}
            write_json(folder / layout.TRAINING, training)
            shutil.copyfile(weights, folder / layout.WEIGHTS)
        logger.info("Chose epoch %d, with dev GLEU %.2f", best.epoch, best.gleu)


def check_finite(loss: float, epoch: int) -> float:
    if not math.isfinite(loss):
        raise TensakuError(
            f"training diverged in epoch {epoch}: the loss is {loss}; lower nmt.rate"
        )
    return loss
