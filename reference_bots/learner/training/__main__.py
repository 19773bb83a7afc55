import argparse
import time
from pathlib import Path
from statistics import fmean

import torch

from . import settings
from .trainer import Trainer


def main() -> None:
    parser = argparse.ArgumentParser(description="Train learner from nothing, or go on from a checkpoint.")
    parser.add_argument("folder", type=Path, help="where checkpoint.pt and weights.npz are kept")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    checkpoint = folder / "checkpoint.pt"
    trainer = torch.load(checkpoint, weights_only=False) if checkpoint.exists() else Trainer()
    trainer.open_tables()
    while left := settings.UPDATES - trainer.updates:
        figures = [trainer.update() for _ in range(min(left, len(settings.RULES)))]
        means = ", ".join(f"{name} {fmean(each[name] for each in figures):.3f}" for name in figures[0])
        print(f"{trainer.updates} of {settings.UPDATES}, {time.process_time():.0f} s: {means}", flush=True)
        torch.save(trainer, folder / "checkpoint.new")
        (folder / "checkpoint.new").replace(checkpoint)
        trainer.network().save(folder / "weights.npz")


if __name__ == "__main__":
    main()
