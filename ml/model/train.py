"""Makes builtin.onnx, the model inside moodroom-ml.

It learns from people's votes, from generated and model-labelled sketches and doodles, and from SigLIP's answers on
cropped and recoloured variations of all three.
The shipped model was fitted to the 280 abstract paintings and their votes from Jana Machajdik and Allan Hanbury,
"Affective Image Classification using Features Inspired by Psychology and Art Theory", ACM Multimedia 2010.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import onnx
from PIL import Image, ImageEnhance

import siglip
import texture
from doodles import doodles
from features import SIDE, statistics
from fitting import CREDIT, Choice, Gallery, Labelled, best_decay, command_line
from graph import Floats, Graph, Value
from head import Head
from sketches import EMOTIONS, sketches
from towers import pixels

# Of sketches and of doodles, each: those to learn from, those to vary, and those to test on.
GENERATED, VARIED, UNSEEN = 1200, 160, 200
VARIATIONS_OF_A_PAINTING = 2
# Beside the colour statistics, which have 1.
TEXTURE_EMPHASIS = 0.33
# What other examples count for in a head, where its own count for 1. The taught ones have SigLIP's answers.
TAUGHT_IN_GALLERY, TAUGHT_IN_STUDIO, GENERATED_IN_GALLERY = 1.0, 0.3, 0.15
# Weight decays: those that the gallery's head chooses among, and the fixed ones of the other two.
DECAYS = [0.03, 0.06, 0.12]
STUDIO_DECAY, GATE_DECAY = 0.006, 0.02


def measure(picture: Value, resnet: Path) -> Value:
    return statistics(picture).apply("Concat", texture.textures(picture, resnet), axis=1)


@dataclass
class Examples:
    rows: Floats
    shares: Floats

    @staticmethod
    def of(labelled: Iterable[Labelled], resnet: Path) -> "Examples":
        pictures, shares = zip(*labelled, strict=True)
        graph = Graph("picture", ["N", 3, SIDE, SIDE])
        rows = graph.run(measure(graph.input, resnet), (pixels(picture, SIDE) for picture in pictures))
        return Examples(rows, np.array(shares, np.float32))

    def where(self, chosen: Choice) -> "Examples":
        return Examples(self.rows[chosen], self.shares[chosen])

    def marked(self, *kind: int) -> "Examples":
        return Examples(self.rows, np.tile(np.array(kind, np.float32), (len(self.rows), 1)))


def variations(labelled: Iterable[Labelled], count: int) -> Iterator[Labelled]:
    """Each picture so many times in a row: a part of it, with its hues turned and its light changed."""
    rng = np.random.default_rng(0)
    for picture, shares in labelled:
        for _ in range(count):
            size = np.array(picture.size) * rng.uniform(0.6, 1, 2)
            corner = (picture.size - size) * rng.random(2)
            part = picture.convert("RGB").crop((corner[0], corner[1], corner[0] + size[0], corner[1] + size[1]))
            levels = np.array(part.convert("HSV"))
            levels[..., 0] += np.uint8(rng.integers(256))
            part = Image.frombytes("HSV", part.size, levels.tobytes()).convert("RGB")
            part = ImageEnhance.Color(part).enhance(rng.uniform(0.3, 1.4))
            gamma = np.exp(rng.normal(0, 0.35))
            yield part.point([round(255 * (level / 255) ** gamma) for level in range(256)] * 3), shares


def fit(parts: list[tuple[Examples, float]], decay: float) -> Head:
    """Each part counts for its weight in all, however many examples it has."""
    rows = np.vstack([part.rows for part, _ in parts])
    emphasis = np.ones(rows.shape[1], np.float32)
    emphasis[-texture.COUNT :] = TEXTURE_EMPHASIS
    weights = np.hstack([np.full(len(part.rows), total / len(part.rows), np.float32) for part, total in parts])
    return Head.fit(rows, emphasis, np.vstack([part.shares for part, _ in parts]), weights, decay)


@dataclass
class Model:
    """Finished paintings and quick drawings speak differently, so each has a head, and a gate blends the two."""

    gallery: Head
    studio: Head
    gate: Head

    @staticmethod
    def fit(voted: Examples, voted_varied: Examples, generated: Examples, generated_varied: Examples) -> "Model":
        some_generated = generated.where(np.arange(len(generated.rows)) % 5 == 0)

        def gallery(kept: Choice, decay: float) -> Head:
            taught = voted_varied.where(kept.repeat(VARIATIONS_OF_A_PAINTING))
            parts = [(voted.where(kept), 1.0), (taught, TAUGHT_IN_GALLERY), (some_generated, GENERATED_IN_GALLERY)]
            return fit(parts, decay)

        decay = best_decay(DECAYS, voted.shares, lambda out, decay: gallery(~out, decay).predict(voted.rows[out]))
        finished, quick = [voted, voted_varied], [some_generated, generated_varied]
        kinds = [part.marked(1, 0) for part in finished] + [part.marked(0, 1) for part in quick]
        return Model(
            gallery=gallery(np.full(len(voted.rows), True), decay),
            studio=fit([(generated, 1.0), (generated_varied, TAUGHT_IN_STUDIO)], STUDIO_DECAY),
            gate=fit([(kind, 1.0) for kind in kinds], GATE_DECAY),
        )

    def predict(self, rows: Floats) -> Floats:
        gate = self.gate.predict(rows)
        return self.gallery.predict(rows) * gate[:, :1] + self.studio.predict(rows) * gate[:, 1:]

    def export(self, resnet: Path) -> onnx.ModelProto:
        graph = Graph("picture", ["N", 3, SIDE, SIDE])
        rows = measure(graph.input, resnet)
        gate = self.gate.nodes(rows)
        scores = self.gallery.nodes(rows) * gate.part(1, 0, 1) + self.studio.nodes(rows) * gate.part(1, 1, 2)
        model = graph.model(scores=scores)
        model.doc_string = f"Probabilities of {', '.join(EMOTIONS)}. {CREDIT} {texture.CREDIT}"
        onnx.checker.check_model(model, full_check=True)
        return model


def drawings(count: int, seed: int) -> Iterator[Labelled]:
    return chain(sketches(count, seed), doodles(count, seed))


def main() -> None:
    parser = command_line(__doc__, "builtin.onnx")
    parser.add_argument("resnet", type=Path, metavar="RESNET", help="a copy of timm/resnet18.a1_in1k")
    arguments = parser.parse_args()
    gallery, resnet = Gallery(arguments.data), arguments.resnet

    table, seen_voted, *seen_generated = siglip.look(gallery, arguments.siglip)
    varied = [list(variations(gallery, VARIATIONS_OF_A_PAINTING)), list(variations(drawings(VARIED, seed=3), 1))]
    seen_varied = [siglip.Seen.of(kind, arguments.siglip, table) for kind in varied]
    voted, generated = Examples.of(gallery, resnet), Examples.of(drawings(GENERATED, seed=1), resnet)
    measured = [Examples.of(kind, resnet) for kind in varied]

    def taught(kept: Choice) -> Model:
        """Neither it nor its teacher learns from a painting that is not kept, or from a variation of one."""
        teacher = siglip.EmotionHead(table, seen_voted.where(kept), *seen_generated)
        answers = [Examples(kind.rows, teacher.read(seen)) for kind, seen in zip(measured, seen_varied, strict=True)]
        return Model.fit(
            voted.where(kept), answers[0].where(kept.repeat(VARIATIONS_OF_A_PAINTING)), generated, answers[1]
        )

    model = taught(np.full(len(voted.rows), True))
    onnx.save(model.export(resnet), arguments.output)
    unseen = Examples.of(drawings(UNSEEN, seed=2), resnet)
    as_meant = np.mean(model.predict(unseen.rows).argmax(axis=1) == unseen.shares.argmax(axis=1))
    print(f"wrote {arguments.output}: {as_meant:.0%} of unseen sketches and doodles read as meant")
    if arguments.cross_validate:
        gallery.cross_validate(arguments.cross_validate, lambda out: taught(~out).predict(voted.rows[out]))


if __name__ == "__main__":
    main()
