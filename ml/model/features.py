"""The statistics of colour, contrast, line and layout that the model goes by, as ONNX nodes.

Maps are [picture, channel, row, column]. Colours are in Oklab (Ottosson, 2020).
"""

import numpy as np
from PIL import ImageColor

from graph import Floats, Value

SIDE = 128
# Colours are counted on a grid of this many cells a side.
CELLS = 32
# What bare canvas counts for, where paint counts for 1.
GROUND_WEIGHT = 0.01

LMS_FROM_RGB = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
LAB_FROM_LMS = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])
# Keeps the cube root from magnifying noise in black.
FLARE = 0.002

NAMED_COLOURS = {
    "black": "#141414",
    "charcoal": "#48484c",
    "grey": "#909092",
    "white": "#ececea",
    "red": "#d62420",
    "maroon": "#781418",
    "orange": "#f58420",
    "yellow": "#f8d828",
    "cream": "#f0dca4",
    "tan": "#b89468",
    "brown": "#6c4424",
    "olive": "#74742c",
    "bile": "#a8ac30",
    "green": "#3ca448",
    "forest": "#1c4c30",
    "mint": "#a4d8a4",
    "teal": "#24a8ac",
    "sky": "#94c8ec",
    "blue": "#245cd0",
    "navy": "#18245c",
    "slate": "#586c88",
    "violet": "#7834b4",
    "plum": "#3c1848",
    "lilac": "#b8a0dc",
    "magenta": "#e0309c",
    "pink": "#f8a0bc",
}
# Differences of hue matter more to a colour's name than those of lightness, and how softly names blend, in Oklab.
NAMING_SCALE = np.array([1.0, 2.0, 2.0])
NAMING_BLUR = 0.075


def statistics(picture: Value) -> Value:
    """A row of statistics for each picture."""
    linear = (picture * picture + FLARE).reshape(3, SIDE * SIDE)
    lab = linear.mixed(LMS_FROM_RGB).apply("Pow", 1 / 3).mixed(LAB_FROM_LMS).reshape(3, SIDE, SIDE)
    weight = paint_weight(lab)
    cell_weight = shrink(weight, SIDE, CELLS)
    cell_lab = shrink(lab * weight, SIDE, CELLS) / cell_weight
    coverage = cell_weight.mean(2, 3)
    share = cell_weight / coverage
    rows = [
        coverage.root(),
        *colours(cell_lab, share),
        *layout(cell_lab, share),
        *lines(lab, SIDE, coverage),
        *lines(shrink(lab, SIDE, CELLS), CELLS, coverage),
    ]
    first, *rest = (row.apply("Flatten") for row in rows)
    return first.apply("Concat", *rest, axis=1)


def box(side: int, cells: int) -> Floats:
    """The matrix that averages `side` samples down to `cells`."""
    overlaps = np.repeat(np.eye(cells), side, axis=1).reshape(cells, side, cells)
    return np.asarray(overlaps.mean(axis=2) * cells / side, np.float32)


def shrink(maps: Value, side: int, cells: int) -> Value:
    return (maps @ box(side, cells).T).mixed(box(side, cells))


def chroma(lab: Value) -> Value:
    a, b = lab.part(1, 1, 2), lab.part(1, 2, 3)
    return (a * a + b * b).root()


def paint_weight(lab: Value) -> Value:
    """Near 1 for paint, and near 0 for what is light and nearly neutral."""
    is_light = ((lab.part(1, 0, 1) - 0.86) * 90.0).apply("Sigmoid")
    is_neutral = ((chroma(lab) - 0.042) * -250.0).apply("Sigmoid")
    return is_light * is_neutral * (GROUND_WEIGHT - 1) + 1.0


def colours(lab: Value, share: Value) -> list[Value]:
    """How much of the paint each named colour has, and the mean and spread of the colours."""
    rgb = np.array([ImageColor.getrgb(colour) for colour in NAMED_COLOURS.values()]) / 255
    named = np.cbrt((rgb**2 + FLARE) @ LMS_FROM_RGB.T) @ LAB_FROM_LMS.T * NAMING_SCALE / NAMING_BLUR
    # Minus half the squared distance, less the part that is the same for every name.
    nearness = lab.reshape(3, CELLS * CELLS).mixed(named * NAMING_SCALE / NAMING_BLUR)
    names = (nearness - (named**2).sum(axis=1, keepdims=True) / 2).apply("Softmax", axis=1)
    amounts = (names * share.reshape(1, CELLS * CELLS)).mean(2)

    tones = lab.apply("Concat", chroma(lab), axis=1)
    mean = (tones * share).mean(2, 3)
    spread = ((tones - mean) * (tones - mean) * share).mean(2, 3).root()
    one_hue = chroma(mean) / (mean.part(1, 3, 4) + 0.01)
    variety = (amounts * amounts).mean(1).apply("Log")
    return [(amounts + 0.004).root(), mean, spread, one_hue, variety]


def layout(lab: Value, share: Value) -> list[Value]:
    """Whether the paint, its light and its warmth lie high or low, and in the middle or at the edge."""
    rows, columns = np.meshgrid(*[np.linspace(-1, 1, CELLS)] * 2, indexing="ij")
    radius = np.hypot(rows, columns)
    places = np.stack([rows, radius - radius.mean()], axis=-1).reshape(CELLS * CELLS, 2) / CELLS**2
    maps = share.apply("Concat", (lab - (lab * share).mean(2, 3)) * share, axis=1)
    return [maps.reshape(4, CELLS * CELLS) @ places]


def lines(lab: Value, side: int, coverage: Value) -> list[Value]:
    """How many edges there are at one scale, how hard and how straight they are, and which way they run."""

    def corner(row: int, column: int) -> Value:
        return lab.part(2, row, side - 4 + row).part(3, column, side - 4 + column)

    falling, rising = corner(1, 1) - corner(0, 0), corner(0, 1) - corner(1, 0)
    # The structure tensor: its energy, and its direction as the cosine and sine of twice the angle.
    along, across = (falling * falling).mean(1), (rising * rising).mean(1)
    energy, upright, slanted = along + across, (falling * rising).mean(1) * 2.0, along - across
    edge = energy.root()
    amount = edge.mean(2, 3) + 1e-3
    direction = upright.apply("Concat", slanted, axis=1) / edge
    overall = direction.mean(2, 3) / amount
    # Twice that angle again tells level and upright edges from diagonal ones.
    square = ((upright * upright - slanted * slanted) / (energy * edge + 1e-8)).mean(2, 3) / amount
    local = shrink(direction, side - 4, (side - 4) // 4)
    straight = ((local * local).mean(1) * 2.0).root().mean(2, 3) / amount
    hardness = (energy.mean(2, 3).root() + 1e-3) / amount
    return [
        (amount / coverage).apply("Log"),
        hardness.apply("Log"),
        overall.part(1, 0, 1),
        overall.part(1, 1, 2).apply("Abs"),
        square,
        straight,
    ]
