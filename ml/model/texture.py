"""What the first half of an ImageNet ResNet-18 (timm/resnet18.a1_in1k) sees, as ONNX nodes with 16-bit weights."""

from pathlib import Path

import numpy as np
from onnx import TensorProto
from safetensors.numpy import load_file

from graph import Value

MEAN, DEVIATION = np.reshape([0.485, 0.456, 0.406], (3, 1, 1)), np.reshape([0.229, 0.224, 0.225], (3, 1, 1))
CREDIT = "Holds the first layers of timm/resnet18.a1_in1k (Wightman and others, 2021; Apache-2.0)."
EPSILON = 1e-5
# How many numbers a row has.
COUNT = 256


def textures(picture: Value, folder: Path) -> Value:
    """A row for each picture: the mean and the peak of each map."""
    weights = load_file(folder / "model.safetensors")

    def convolve(maps: Value, kernel_name: str, norm: str, stride: int = 1) -> Value:
        gain = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + EPSILON)
        kernel = weights[f"{kernel_name}.weight"] * gain.reshape(-1, 1, 1, 1)
        stored = picture.graph.constant(kernel, np.float16).apply("Cast", to=TensorProto.FLOAT)
        bias = weights[f"{norm}.bias"] - gain * weights[f"{norm}.running_mean"]
        return maps.apply("Conv", stored, bias, strides=[stride] * 2, pads=[kernel.shape[2] // 2] * 4)

    maps = convolve((picture - MEAN) / DEVIATION, "conv1", "bn1", 2).apply("Relu")
    maps = maps.apply("MaxPool", kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block, stride in {"layer1.0": 1, "layer1.1": 1, "layer2.0": 2, "layer2.1": 1}.items():
        inner = convolve(maps, f"{block}.conv1", f"{block}.bn1", stride).apply("Relu")
        if stride > 1:
            maps = convolve(maps, f"{block}.downsample.0", f"{block}.downsample.1", stride)
        maps = (maps + convolve(inner, f"{block}.conv2", f"{block}.bn2")).apply("Relu")
    peaks = maps.apply("ReduceMax", picture.graph.integers([2, 3]))
    return maps.mean(2, 3).apply("Concat", peaks, axis=1).root().apply("Flatten")
