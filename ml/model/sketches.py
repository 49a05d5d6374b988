"""Crude round-brush paintings like those made in the studio, generated from conventions.toml and model-labelled."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFilter

Doubles = NDArray[np.float64]

EMOTIONS = ["awe", "amusement", "contentment", "excitement", "anger", "disgust", "fear", "sadness"]
CONVENTIONS = tomllib.loads(Path(__file__).with_name("conventions.toml").read_text())
GROUNDS = ["#ffffff", "#f6f2e8", "#f2ecdf", "#f4f4f2", "#ebe4d4"]
HEIGHT = 192
# A label gives this much to the emotion meant and to each of its two neighbours; the rest is spread evenly.
MEANT, NEAR = 0.64, 0.08


def sketches(count: int, seed: int) -> Iterator[tuple[Image.Image, Doubles]]:
    """Paintings of each emotion in turn, each with its shares of votes."""
    rng = np.random.default_rng(seed)
    for index in range(count):
        emotion = EMOTIONS[index % len(EMOTIONS)]
        yield paint(emotion, rng), label(emotion)


def label(meant: str) -> Doubles:
    """The shares of votes that a picture meant to show this emotion is given."""
    shares = np.array([MEANT * (each == meant) + NEAR * (each in CONVENTIONS[meant]["near"]) for each in EMOTIONS])
    return np.asarray(shares + (1 - shares.sum()) / len(EMOTIONS))


def paint(emotion: str, rng: Generator) -> Image.Image:
    convention = CONVENTIONS[emotion]
    palette = [vary(colour, rng) for colour in convention["palettes"][rng.integers(len(convention["palettes"]))]]
    rng.shuffle(palette)
    # Many people say it with colour alone, in whatever strokes come to hand.
    marks = (
        rng.choice(convention["marks"], 2) if rng.random() < 0.55 else rng.choice(["any", "level", "wave", "slash"], 2)
    )
    size = (int(HEIGHT * rng.uniform(0.75, 1.5)), HEIGHT)
    canvas = Image.new("RGB", size, str(rng.choice(GROUNDS)))
    if rng.random() < 0.22:
        wash(canvas, palette[-1], palette[-1 if rng.random() < 0.5 else 0], rng)
    radius = float(np.exp(rng.uniform(np.log(0.008), np.log(0.08))))
    softness, opacity = rng.uniform(0, 0.4) * radius * HEIGHT, int(255 * min(1.0, rng.uniform(0.75, 1.4)))
    for index in range(max(len(palette), int(np.exp(rng.uniform(0.7, 3.2))))):
        mark = str(rng.choice(marks))
        reach = HEIGHT * radius * rng.uniform(0.7, 1.3) * (1.8 if mark in ("dot", "blob") else 1)
        points = [(float(x), float(y)) for x, y in path(mark, rng) * size]
        mask = Image.new("L", size)
        pen = ImageDraw.Draw(mask)
        pen.line(points, fill=opacity, width=round(2 * reach))
        for point in points:
            pen.circle(point, reach, fill=opacity)
        is_stray = index > 4 and rng.random() < 0.06
        colour = vary("#808080", rng, 70) if is_stray else palette[index % len(palette)]
        canvas.paste(colour, mask=mask.filter(ImageFilter.BoxBlur(softness)))
    return canvas


def vary(colour: str, rng: Generator, spread: float = 11) -> tuple[int, ...]:
    """The colour as another palette might have it."""
    varied = np.array(ImageColor.getrgb(colour)) * rng.uniform(0.9, 1.08) + rng.normal(0, spread, 3)
    return tuple(int(level) for level in varied.clip(0, 255))


def wash(canvas: Image.Image, top: tuple[int, ...], bottom: tuple[int, ...], rng: Generator) -> None:
    horizon = int(HEIGHT * rng.uniform(0.3, 0.8))
    canvas.paste(top, (0, 0, canvas.width, horizon))
    canvas.paste(bottom, (0, horizon, canvas.width, HEIGHT))


def path(mark: str, rng: Generator) -> Doubles:
    """The points of one mark, on a canvas from (0, 0) at the top left to (1, 1)."""
    t = np.linspace(-0.5, 0.5, 25)
    centre, length = complex(*rng.uniform(0.15, 0.85, 2)), rng.uniform(0.3, 0.85)
    anywhere, nearly_level = np.exp(2j * np.pi * rng.random()), np.exp(1j * rng.normal(0, 0.08))
    bow = 1j * (4 * t**2 - 0.5)

    def wander(steps: int, stride: float) -> NDArray[np.complex128]:
        return np.cumsum(stride * np.exp(2j * np.pi * rng.random(steps)))

    teeth = np.linspace(-0.5, 0.5, rng.integers(5, 12))
    shapes = {
        "any": anywhere * length * (t + bow * rng.normal(0, 0.12)),
        "level": nearly_level * length * t * 1.2,
        "upright": 1j * nearly_level * length * t,
        "drip": 1j * nearly_level * length * t * 0.6,
        "slash": np.exp(1j * rng.choice([-1, 1]) * rng.uniform(0.5, 1.1)) * length * t,
        "ray": 0.5 + 0.5j - centre + anywhere * (0.08 + (t + 0.5) * length * 0.6),
        "arc": nearly_level * length * (t + bow * rng.choice([-0.3, 0.3])),
        "droop": length * (t + bow * 0.2),
        "wave": nearly_level * (length * t + 0.04j * np.sin(t * rng.uniform(6, 16))),
        "loop": anywhere * (length * t * rng.integers(2) + rng.uniform(0.05, 0.1) * np.exp(5j * np.pi * t)),
        "spiral": anywhere * 0.3 * length * (t + 0.55) * np.exp(4j * np.pi * t),
        "zigzag": anywhere
        * (length * teeth + 1j * rng.uniform(0.04, 0.16, len(teeth)) * (-1) ** np.arange(len(teeth))),
        "scribble": wander(12, 0.17),
        "blob": wander(8, 0.04),
        "dot": wander(2, 0.004),
    }
    points = centre + shapes[mark]
    return np.stack([points.real, points.imag], axis=1)
