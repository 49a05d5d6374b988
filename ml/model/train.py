"""Makes builtin.onnx, the model inside moodroom-ml. Needs numpy, pillow and onnx.

DATA holds labels.csv (a `file` column, and a column of votes for each emotion) and the pictures that it names.
The shipped model was fitted to the 280 abstract paintings and their votes from Jana Machajdik and Allan Hanbury,
"Affective Image Classification using Features Inspired by Psychology and Art Theory", ACM Multimedia 2010,
and to generated, model-labelled sketches.
"""

import argparse
import csv
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.reference import ReferenceEvaluator
from PIL import Image

from features import SIDE, statistics
from graph import Floats, Graph
from head import Head
from sketches import EMOTIONS, sketches

CREDIT = "Fitted in part to the votes of Machajdik and Hanbury, ACM Multimedia 2010."
SKETCHES, HELD_OUT_SKETCHES = 2000, 400
# For the gallery's head: what all the sketches count for, where all the voted paintings count for 1.
SKETCH_WEIGHT = 0.3
# Weight decays: those that the gallery's head chooses among, and the fixed ones of the other two.
DECAYS = [0.015, 0.03, 0.06, 0.12]
STUDIO_DECAY, GATE_DECAY = 0.01, 0.02
OUTER_FOLDS, INNER_FOLDS = 10, 3


@dataclass
class Examples:
    statistics: Floats
    shares: Floats

    @staticmethod
    def measure(labelled: Iterable[tuple[Image.Image, NDArray[np.float64]]]) -> "Examples":
        graph = Graph(SIDE)
        evaluator = ReferenceEvaluator(graph.model(statistics(graph.input), "statistics"))
        rows, shares = [], []
        for picture, votes in labelled:
            rows.append(evaluate(evaluator, picture))
            shares.append(votes / votes.sum())
        return Examples(np.array(rows, np.float32), np.array(shares, np.float32))

    def where(self, chosen: NDArray[np.bool_]) -> "Examples":
        return Examples(self.statistics[chosen], self.shares[chosen])

    def folds(self, count: int) -> list[NDArray[np.bool_]]:
        order = np.random.default_rng(0).permutation(len(self.shares))
        return [order % count == fold for fold in range(count)]


def evaluate(evaluator: ReferenceEvaluator, picture: Image.Image) -> Floats:
    pixels = np.asarray(picture.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BILINEAR), np.float32) / 255
    (output,) = evaluator.run(None, {"picture": pixels.transpose(2, 0, 1)[None]})
    return np.asarray(output, np.float32).ravel()


def fit_both(voted: Examples, sketched: Examples, sketch_weight: float, decay: float) -> Head:
    parts = [(voted, 1.0), (sketched, sketch_weight)]
    return Head.fit(
        np.concatenate([voted.statistics, sketched.statistics]),
        np.concatenate([voted.shares, sketched.shares]),
        np.concatenate([np.full(len(part.shares), total / len(part.shares), np.float32) for part, total in parts]),
        decay,
    )


@dataclass
class Model:
    """Finished paintings and quick sketches speak differently, so each has a head, and a gate blends the two."""

    gallery: Head
    studio: Head
    gate: Head

    @staticmethod
    def fit(voted: Examples, sketched: Examples) -> "Model":
        def marked(examples: Examples, kind: list[int]) -> Examples:
            return Examples(examples.statistics, np.tile(np.array(kind, np.float32), (len(examples.shares), 1)))

        return Model(
            gallery=fit_both(voted, sketched, SKETCH_WEIGHT, choose_decay(voted, sketched)),
            studio=Head.fit(sketched.statistics, sketched.shares, np.ones_like(sketched.shares[:, 0]), STUDIO_DECAY),
            gate=fit_both(marked(voted, [1, 0]), marked(sketched, [0, 1]), 1.0, GATE_DECAY),
        )

    def predict(self, rows: Floats) -> Floats:
        gate = self.gate.predict(rows)
        return self.gallery.predict(rows) * gate[:, :1] + self.studio.predict(rows) * gate[:, 1:]

    def export(self) -> onnx.ModelProto:
        graph = Graph(SIDE)
        rows = statistics(graph.input)
        gate = self.gate.nodes(rows)
        scores = self.gallery.nodes(rows) * gate.part(1, 0, 1) + self.studio.nodes(rows) * gate.part(1, 1, 2)
        model = graph.model(scores, "scores")
        model.doc_string = f"Probabilities of {', '.join(EMOTIONS)}. {CREDIT}"
        onnx.checker.check_model(model, full_check=True)
        return model


def choose_decay(voted: Examples, sketched: Examples) -> float:
    """The weight decay with the least cross-entropy on voted paintings that were left out."""

    def loss(decay: float) -> float:
        total = 0.0
        for left_out in voted.folds(INNER_FOLDS):
            head = fit_both(voted.where(~left_out), sketched, SKETCH_WEIGHT, decay)
            scores = head.predict(voted.statistics[left_out])
            total -= float((voted.shares[left_out] * np.log(scores)).sum())
        return total

    return min(DECAYS, key=loss)


def cross_validate(voted: Examples, sketched: Examples) -> Floats:
    """Each painting's scores from a model that never saw it, not even to choose its weight decay."""
    scores = np.zeros_like(voted.shares)
    for left_out in voted.folds(OUTER_FOLDS):
        scores[left_out] = Model.fit(voted.where(~left_out), sketched).predict(voted.statistics[left_out])
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).with_name("builtin.onnx"))
    parser.add_argument("--cross-validate", type=Path, metavar="FILE.jsonl", help="also write out-of-fold readings")
    arguments = parser.parse_args()

    with (arguments.data / "labels.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    voted = Examples.measure(
        (Image.open(arguments.data / row["file"]), np.array([float(row[e]) for e in EMOTIONS])) for row in rows
    )
    sketched = Examples.measure(sketches(SKETCHES, seed=1))
    model = Model.fit(voted, sketched)
    onnx.save(model.export(), arguments.output)

    unseen = Examples.measure(sketches(HELD_OUT_SKETCHES, seed=2))
    as_meant = np.mean(model.predict(unseen.statistics).argmax(axis=1) == unseen.shares.argmax(axis=1))
    print(f"wrote {arguments.output}: {as_meant:.0%} of unseen sketches read as meant")

    if arguments.cross_validate:
        readings = (
            {"file": row["file"], "scores": dict(zip(EMOTIONS, scores.tolist(), strict=True))}
            for row, scores in zip(rows, cross_validate(voted, sketched), strict=True)
        )
        arguments.cross_validate.write_text("".join(json.dumps(reading) + "\n" for reading in readings))


if __name__ == "__main__":
    main()
