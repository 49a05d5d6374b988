"""Childlike pictures of faces and things, in brush or crayon, generated from doodles.toml and model-labelled."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from sketches import EMOTIONS, GROUNDS, Doubles, label, vary

BOOK = tomllib.loads(Path(__file__).with_name("doodles.toml").read_text())
HEIGHT = 256
# Points are complex numbers.
Points = NDArray[np.complex128]


def doodles(count: int, seed: int) -> Iterator[tuple[Image.Image, Doubles]]:
    """Pictures of each emotion in turn, and of each of its scenes in turn, with their shares of votes."""
    rng = np.random.default_rng(seed)
    for index in range(count):
        turn, emotion = index // len(EMOTIONS), EMOTIONS[index % len(EMOTIONS)]
        ground, *placings = BOOK["scenes"][emotion][turn % len(BOOK["scenes"][emotion])]
        page = Page(rng, ground)
        for placing in placings:
            page.place(*placing.split())
        yield page.picture, label(emotion)


def point(text: str) -> complex:
    return complex(*map(float, text.split(",")))


class Page:
    """One picture, and the hand that draws it."""

    def __init__(self, rng: Generator, grounds: str) -> None:
        self.rng = rng
        ground = self.choose(grounds)
        self.picture = Image.new("RGB", (int(HEIGHT * rng.uniform(0.85, 1.45)), HEIGHT), str(rng.choice(GROUNDS)))
        self.is_outlined = ground == "paper" and rng.random() < 0.3
        self.is_mirrored = rng.random() < 0.5
        self.radius, self.softness = rng.uniform(0.9, 4.5), float(rng.choice([0.5, 0.8, 2.0]))
        self.tremor = rng.uniform(0.3, 1.8)
        # Crayon lets the paper show through, in streaks.
        streaks = Image.fromarray(rng.integers(70, 330, (60, 160)).clip(0, 255).astype(np.uint8))
        self.grain = streaks.resize(self.picture.size) if rng.random() < 0.35 else None
        if ground != "paper":
            self.lay(Image.new("L", self.picture.size, 255), ground)

    def choose(self, choices: str) -> str:
        return str(self.rng.choice(choices.split("|")))

    def place(self, names: str, colours: str, centre: str, size: str, count: str = "1", spread: str = "4,3") -> None:
        rng, reach = self.rng, point(spread)
        for _ in range(max(1, round(int(count) * rng.uniform(0.6, 1.3)))):
            at = point(centre) + complex(reach.real * rng.uniform(-1, 1), reach.imag * rng.uniform(-1, 1))
            at = complex((100 - at.real if self.is_mirrored else at.real) * self.picture.width, at.imag * HEIGHT) / 100
            scale = float(size) / 100 * HEIGHT / 100 * rng.uniform(0.75, 1.15) * np.exp(1j * rng.normal(0, 0.07))
            own = self.choose(colours)
            for name in names.split("+"):
                for mark in BOOK["parts"][self.choose(name)]:
                    shape, colour, *texts = mark.split()
                    mask = Image.new("L", self.picture.size)
                    for path in self.paths(shape, np.array([point(text) for text in texts])):
                        self.draw(mask, at + (path - 50 - 50j) * scale, is_area=shape in ("fill", "oval"))
                    self.lay(mask, own if colour == "own" else self.choose(colour))

    def paths(self, shape: str, points: Points) -> list[Points]:
        if shape == "rays":
            count = self.rng.integers(8, 16)
            turns = np.exp(2j * np.pi * (np.arange(count) + self.rng.normal(0, 0.2, count)) / count)
            return [points[0] + turn * np.array([points[1].real, points[1].imag]) for turn in turns]
        if shape == "oval":
            angles = np.linspace(0, 2 * np.pi, 18, endpoint=False)
            tremor = 1 + self.rng.normal(0, self.tremor / 60, len(angles))
            return [points[0] + (points[1].real * np.cos(angles) + 1j * points[1].imag * np.sin(angles)) * tremor]
        points = points + self.rng.normal(0, self.tremor, (len(points), 2)) @ [1, 1j]
        # Chaikin's corner cutting.
        for _ in range(2 * (shape == "curve")):
            cuts = np.stack([points[:-1], points[1:]], axis=1) @ [[0.75, 0.25], [0.25, 0.75]]
            points = np.concatenate([points[:1], cuts.ravel(), points[-1:]])
        return [points]

    def draw(self, mask: Image.Image, path: Points, is_area: bool) -> None:
        pen, corners = ImageDraw.Draw(mask), [(float(at.real), float(at.imag)) for at in path]
        if is_area and not self.is_outlined:
            pen.polygon(corners, fill=255)
            return
        pen.line(corners + corners[: int(is_area)], fill=255, width=round(2 * self.radius))
        for corner in corners:
            pen.circle(corner, self.radius - 0.5, fill=255)

    def lay(self, mask: Image.Image, colour: str) -> None:
        is_too_pale = self.is_outlined and colour in ("white", "cream", "skin")
        mask = mask.filter(ImageFilter.BoxBlur(self.softness))
        paint = vary(BOOK["colours"]["black" if is_too_pale else colour], self.rng, 8)
        self.picture.paste(paint, mask=ImageChops.multiply(mask, self.grain) if self.grain else mask)
