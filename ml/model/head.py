"""From statistics to emotions: a linear model with a small hidden layer beside it, under strong weight decay."""

from dataclasses import dataclass

import numpy as np

from fitting import minimise, softmax
from graph import Floats, Value

HIDDEN = 24
LEARNING_RATE = 0.03
# In standard deviations. A picture unlike any in training must not get an extreme score.
CLIP = 3.5


@dataclass
class Head:
    mean: Floats
    scale: Floats
    emphasis: Floats
    direct: Floats
    inner: Floats
    outer: Floats
    inner_bias: Floats
    bias: Floats

    @staticmethod
    def fit(statistics: Floats, emphasis: Floats, shares: Floats, weights: Floats, decay: float) -> "Head":
        """Minimises the weighted cross-entropy with the shares of votes. Decay spares what has emphasis."""
        rng = np.random.default_rng(0)
        count, classes = statistics.shape[1], shares.shape[1]
        shapes = [(count, classes), (count, HIDDEN), (HIDDEN, classes), (HIDDEN,), (classes,)]
        parameters = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
        head = Head(statistics.mean(axis=0), 1 / (statistics.std(axis=0) + 1e-3), emphasis, *parameters)
        inputs, weights = head.standardise(statistics), (weights / weights.sum())[:, None]

        def gradients() -> list[Floats]:
            hidden, scores = head.forward(inputs)
            error = (scores - shares) * weights
            inner_error = (error @ head.outer.T) * (hidden > 0)
            return [
                inputs.T @ error + decay * head.direct,
                inputs.T @ inner_error + decay * head.inner,
                hidden.T @ error + decay * head.outer,
                inner_error.sum(axis=0),
                error.sum(axis=0),
            ]

        minimise(parameters, gradients, LEARNING_RATE)
        return head

    def standardise(self, statistics: Floats) -> Floats:
        return np.asarray(np.clip((statistics - self.mean) * self.scale, -CLIP, CLIP) * self.emphasis)

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        hidden = np.maximum(inputs @ self.inner + self.inner_bias, 0)
        return hidden, softmax(inputs @ self.direct + hidden @ self.outer + self.bias)

    def predict(self, statistics: Floats) -> Floats:
        return self.forward(self.standardise(statistics))[1]

    def nodes(self, statistics: Value) -> Value:
        """The same as `predict`, in a graph."""
        inputs = ((statistics - self.mean) * self.scale).apply("Clip", -CLIP, CLIP) * self.emphasis
        hidden = (inputs @ self.inner + self.inner_bias).apply("Relu")
        return (inputs @ self.direct + hidden @ self.outer + self.bias).apply("Softmax", axis=1)
