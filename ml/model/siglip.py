"""Makes siglip.onnx: SigLIP's image tower without its weights, and a head from its embedding to emotions.

Any picture is scored by its likeness to the texts in prompts.toml. One that resembles the voted paintings, the
generated sketches or the generated doodles also gets the correction that was fitted to those, and a photograph none.
The shipped graph was fitted to the 280 abstract paintings and their votes from Jana Machajdik and Allan Hanbury,
"Affective Image Classification using Features Inspired by Psychology and Art Theory", ACM Multimedia 2010.
"""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx

import features
import towers
from doodles import doodles
from fitting import CREDIT, Choice, Gallery, Labelled, best_decay, command_line, minimise, softmax
from graph import Floats, Graph, Value
from head import CLIP
from sketches import EMOTIONS, sketches

GENERATED = 320
# Cosines differ by hundredths. This brings them near the size of logits, and each kind of picture fits the rest.
COSINE_SCALE = 50
# How long a row of colour statistics is, beside an embedding of length 1.
STATISTICS_WEIGHT = 0.7
# Weight decays: those that the gallery chooses among, and the others. The doodles' leaves little but a temperature.
DECAYS = [0.002, 0.004, 0.008]
SKETCH_DECAY, DOODLE_DECAY, GATE_DECAY = 0.006, 1.0, 0.002
LEARNING_RATE = 0.15
# A correction is half faded where the cosine with its kind's mean is as low as for this percentage of that kind.
OUTLIERS, FADE = 1, 60


def prompt_table(folder: Path) -> Floats:
    """A column for each emotion: the mean of its feelings, its looks and its subjects, less the mean of all eight."""
    prompts = tomllib.loads(Path(__file__).with_name("prompts.toml").read_text())
    groups = [
        [template.format(words) for words in prompts[emotion][kind] for template in templates]
        for emotion in EMOTIONS
        for kind, templates in prompts["templates"].items()
    ]
    rows = towers.embed_texts(folder, (text for group in groups for text in group))
    means = [group.mean(axis=0) for group in np.split(rows, np.cumsum([len(group) for group in groups[:-1]]))]
    table = np.reshape(means, (len(EMOTIONS), -1, towers.WIDTH)).mean(axis=1)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    return np.asarray(COSINE_SCALE * (table - table.mean(axis=0)).T, np.float32)


def statistics(picture: Value) -> Value:
    return features.statistics(features.shrink(picture, towers.SIDE, features.SIDE))


@dataclass
class Seen:
    """Pictures as the head sees them, and their shares of votes."""

    embeddings: Floats
    statistics: Floats
    prompted: Floats
    shares: Floats

    @staticmethod
    def of(labelled: Iterable[Labelled], folder: Path, table: Floats) -> "Seen":
        pictures, shares = zip(*labelled, strict=True)
        graph = Graph("picture", [1, 3, towers.SIDE, towers.SIDE])
        rows = graph.run(statistics(graph.input), (towers.pixels(picture, towers.SIDE) for picture in pictures))
        embeddings = towers.embed_pictures(folder, pictures, towers.MERGES)
        return Seen(embeddings, rows, embeddings @ table, np.array(shares, np.float32))

    def where(self, chosen: Choice) -> "Seen":
        return Seen(*(rows[chosen] for rows in vars(self).values()))


@dataclass
class Correction:
    """Logits: the prompts' scores at a fitted temperature, a bias, and a linear residual under weight decay."""

    mean: Floats
    scale: Floats
    # How far from the mean each input may be, once scaled.
    reach: Floats
    temperature: Floats
    residual: Floats
    bias: Floats

    @staticmethod
    def fit(seen: Seen, decay: float) -> "Correction":
        embedding_scale = np.full(towers.WIDTH, seen.embeddings.var(axis=0).sum() ** -0.5)
        statistics_scale = STATISTICS_WEIGHT / seen.statistics.std(axis=0) / seen.statistics.shape[1] ** 0.5
        rows, scale = np.hstack([seen.embeddings, seen.statistics]), np.hstack([embedding_scale, statistics_scale])
        reach = np.hstack([np.ones(towers.WIDTH), CLIP * seen.statistics.std(axis=0) * statistics_scale])
        classes = seen.shares.shape[1]
        parameters = [np.zeros(shape, np.float32) for shape in (1, (len(scale), classes), classes)]
        correction = Correction(rows.mean(axis=0), scale.astype(np.float32), reach.astype(np.float32), *parameters)
        inputs = correction.inputs(seen)

        def gradients() -> list[Floats]:
            logits = seen.prompted * correction.temperature + inputs @ correction.residual + correction.bias
            error = (softmax(logits) - seen.shares) / len(inputs)
            return [
                np.atleast_1d((error * seen.prompted).sum()),
                inputs.T @ error + decay * correction.residual,
                error.sum(axis=0) + decay * correction.bias,
            ]

        minimise(parameters, gradients, LEARNING_RATE)
        return correction

    def inputs(self, seen: Seen) -> Floats:
        return np.clip(
            (np.hstack([seen.embeddings, seen.statistics]) - self.mean) * self.scale, -self.reach, self.reach
        )

    def nodes(self, rows: Value, prompted: Value | Floats) -> Value:
        inputs = ((rows - self.mean) * self.scale).apply("Min", self.reach).apply("Max", -self.reach)
        return inputs @ self.residual + self.bias + rows.graph.constant(self.temperature) * prompted

    def read(self, seen: Seen) -> Floats:
        return softmax(seen.prompted * self.temperature + self.inputs(seen) @ self.residual + self.bias)


class EmotionHead:
    """The prompts' scores, and a correction for each kind of picture that it was fitted to."""

    def __init__(self, table: Floats, voted: Seen, sketched: Seen, doodled: Seen) -> None:
        def read_left_out(left_out: Choice, decay: float) -> Floats:
            return Correction.fit(voted.where(~left_out), decay).read(voted.where(left_out))

        kinds, self.table = [voted, sketched, doodled], table
        decays = [best_decay(DECAYS, voted.shares, read_left_out), SKETCH_DECAY, DOODLE_DECAY]
        self.corrections = [Correction.fit(kind, decay) for kind, decay in zip(kinds, decays, strict=True)]

        marks = np.repeat(np.eye(len(kinds), dtype=np.float32), [len(kind.shares) for kind in kinds], axis=0)
        embeddings, rows = (
            np.vstack([kind.embeddings for kind in kinds]),
            np.vstack([kind.statistics for kind in kinds]),
        )
        self.gate = Correction.fit(Seen(embeddings, rows, np.zeros_like(marks), marks), GATE_DECAY)
        self.means = embeddings.T @ marks / np.linalg.norm(embeddings.T @ marks, axis=0)
        self.edges = [np.percentile(kind.embeddings @ self.means[:, at], OUTLIERS) for at, kind in enumerate(kinds)]

    def nodes(self, rows: Value) -> Value:
        """From an embedding with its statistics after it, to probabilities."""
        embedding = rows.part(1, 0, towers.WIDTH)
        prompted, familiar = embedding @ self.table, ((embedding @ self.means - self.edges) * FADE).apply("Sigmoid")
        weights = self.gate.nodes(rows, np.zeros(1, np.float32)).apply("Softmax", axis=1) * familiar
        # People's votes set the temperature of what is unfamiliar, too.
        logits = plain = prompted * self.corrections[0].temperature
        for at, correction in enumerate(self.corrections):
            logits += (correction.nodes(rows, prompted) - plain) * weights.part(1, at, at + 1)
        return logits.apply("Softmax", axis=1)

    def read(self, seen: Seen) -> Floats:
        rows = np.hstack([seen.embeddings, seen.statistics])
        graph = Graph("rows", rows.shape)
        return graph.run(self.nodes(graph.input), [rows])

    def export(self, folder: Path) -> onnx.ModelProto:
        embedding = towers.image_tower(folder, towers.MERGES, towers.DOWNLOADED, towers.DOWNLOADED_FROM)
        graph = embedding.graph
        model = graph.model(scores=self.nodes(embedding.apply("Concat", statistics(graph.input), axis=1)))
        model.doc_string = f"Probabilities of {', '.join(EMOTIONS)}, by google/siglip-base-patch16-224. {CREDIT}"
        return model


def look(gallery: Gallery, folder: Path) -> tuple[Floats, Seen, Seen, Seen]:
    """The prompt table, and the three kinds of picture."""
    table = prompt_table(folder)
    kinds: list[Iterable[Labelled]] = [gallery, sketches(GENERATED, seed=1), doodles(GENERATED, seed=1)]
    voted, sketched, doodled = (Seen.of(kind, folder, table) for kind in kinds)
    return table, voted, sketched, doodled


def main() -> None:
    arguments = command_line(__doc__, "siglip.onnx").parse_args()
    gallery = Gallery(arguments.data)
    table, voted, *generated = look(gallery, arguments.siglip)
    arguments.output.write_bytes(EmotionHead(table, voted, *generated).export(arguments.siglip).SerializeToString())
    if arguments.cross_validate:
        gallery.cross_validate(
            arguments.cross_validate,
            lambda left_out: EmotionHead(table, voted.where(~left_out), *generated).read(voted.where(left_out)),
        )


if __name__ == "__main__":
    main()
