"""What the making of both models shares: the voted paintings, folds, an optimiser and the command line."""

import argparse
import csv
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from graph import Floats
from sketches import EMOTIONS, Doubles

CREDIT = "Fitted in part to the votes of Machajdik and Hanbury, ACM Multimedia 2010."
OUTER_FOLDS, INNER_FOLDS = 10, 3
STEPS = 250

Labelled = tuple[Image.Image, Doubles]
Choice = NDArray[np.bool_]


def command_line(description: str | None, output: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA", help="labels.csv, and the pictures that it names")
    parser.add_argument("siglip", type=Path, metavar="SIGLIP", help="a copy of google/siglip-base-patch16-224")
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).with_name(output))
    parser.add_argument("--cross-validate", type=Path, metavar="FILE.jsonl", help="also write out-of-fold readings")
    return parser


class Gallery:
    """Paintings with people's votes. labels.csv has a `file` column, and a column of votes for each emotion."""

    def __init__(self, folder: Path) -> None:
        with (folder / "labels.csv").open(newline="", encoding="utf-8-sig") as file:
            self.folder, self.rows = folder, list(csv.DictReader(file))

    def __iter__(self) -> Iterator[Labelled]:
        for row in self.rows:
            votes = np.array([float(row[emotion]) for emotion in EMOTIONS])
            yield Image.open(self.folder / row["file"]), votes / votes.sum()

    def cross_validate(self, output: Path, read_left_out: Callable[[Choice], Floats]) -> None:
        """Writes each painting's scores, as `moodroom mood --json` would, from a model that never saw it."""
        scores = np.zeros((len(self.rows), len(EMOTIONS)))
        for left_out in folds(len(self.rows), OUTER_FOLDS):
            scores[left_out] = read_left_out(left_out)
        readings = (
            {"file": row["file"], "scores": dict(zip(EMOTIONS, its_scores, strict=True))}
            for row, its_scores in zip(self.rows, scores.tolist(), strict=True)
        )
        output.write_text("".join(json.dumps(reading) + "\n" for reading in readings))


def folds(examples: int, count: int) -> list[Choice]:
    order = np.random.default_rng(0).permutation(examples)
    return [order % count == fold for fold in range(count)]


def best_decay(decays: list[float], shares: Floats, read_left_out: Callable[[Choice, float], Floats]) -> float:
    """The weight decay with the least cross-entropy on examples that were left out."""

    def loss(decay: float) -> float:
        parts = folds(len(shares), INNER_FOLDS)
        return -sum(float((shares[part] * np.log(read_left_out(part, decay))).sum()) for part in parts)

    return min(decays, key=loss)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def minimise(parameters: list[Floats], gradients: Callable[[], list[Floats]], rate: float) -> None:
    """Adam on the whole set at once, in place, at a rate that falls to nothing."""
    means, squares = [np.zeros_like(each) for each in parameters], [np.zeros_like(each) for each in parameters]
    for step in range(1, STEPS + 1):
        pace = rate * (1 - step / (STEPS + 1)) / (1 - 0.9**step)
        for parameter, gradient, mean, square in zip(parameters, gradients(), means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= pace * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
