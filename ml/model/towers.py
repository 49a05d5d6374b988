"""SigLIP's two towers (Zhai and others, 2023) as ONNX graphs that point into the published weights and hold none."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from PIL import Image
from tokenizers import Tokenizer

from graph import Floats, Graph, Value

PUBLISHED = "model.safetensors"
# What moodroom downloads: the published file from its first image tensor to its end, under this name.
DOWNLOADED, DOWNLOADED_FROM = "siglip-base-patch16-224.bin", 441_135_424
SIDE, PATCH, TEXT_TOKENS, END_OF_TEXT = 224, 16, 64, 1
LAYERS, WIDTH, HEADS, HEAD_WIDTH, EPSILON = 12, 768, 12, 64, 1e-6
# How many tokens are merged away in which layer, of the 196 that a picture starts as. Early merges lose more.
MERGES = {4: 76, 5: 48, 6: 18}


class Weights:
    """The tensors of a safetensors file, or of the `file` that holds its bytes from `start` on."""

    def __init__(self, graph: Graph, folder: Path, prefix: str, file: str = PUBLISHED, start: int = 0) -> None:
        with (folder / PUBLISHED).open("rb") as published:
            length = int.from_bytes(published.read(8), "little")
            self.header = json.loads(published.read(length))
        self.graph, self.prefix, self.file, self.origin = graph, prefix, file, 8 + length - start

    def get(self, name: str, *shape: int, part: int = 0) -> Value:
        """A tensor. With a shape, it is the given one of the consecutive parts of that shape."""
        entry = self.header[f"{self.prefix}.{name}"]
        shape = shape or entry["shape"]
        return self.graph.external(self.file, self.origin + entry["data_offsets"][0] + 4 * part * np.prod(shape), shape)

    def linear(self, name: str, tokens: Value) -> Value:
        return tokens.apply("Gemm", self.get(f"{name}.weight"), self.get(f"{name}.bias"), transB=1)

    def norm(self, name: str, tokens: Value) -> Value:
        return tokens.apply("LayerNormalization", self.get(f"{name}.weight"), self.get(f"{name}.bias"), epsilon=EPSILON)

    def mlp(self, name: str, tokens: Value) -> Value:
        return self.linear(f"{name}.fc2", self.linear(f"{name}.fc1", tokens).apply("Gelu", approximate="tanh"))


@dataclass
class Tokens:
    values: Value
    count: int
    # A column of how many patches each token stands for, once any have been merged.
    sizes: Value | None = None

    def merged(self, keys: Value, removed: int) -> "Tokens":
        """Token merging (Bolya and others, 2023): the even tokens most like an odd one are averaged into it."""
        graph, even, odd = keys.graph, np.arange(0, self.count, 2), np.arange(1, self.count, 2)
        likeness = keys.rows(even).apply("Gemm", keys.rows(odd), transB=1)
        order = likeness.apply("ReduceMax", graph.integers([1]), keepdims=0).ranking(len(even))
        leaving, staying = order.part(0, 0, removed), order.part(0, removed, len(even))
        nearest = likeness.apply("ArgMax", axis=1).rows(leaving).shaped(1, removed)
        joins = nearest.apply("Equal", graph.integers(np.arange(len(odd))[:, None])).apply("Cast", to=TensorProto.FLOAT)
        leaving, staying = (graph.integers(even).rows(chosen) for chosen in (leaving, staying))

        def summed(column: Value) -> Value:
            return column.rows(staying).apply("Concat", column.rows(odd) + joins @ column.rows(leaving), axis=0)

        before = self.sizes or graph.constant(np.ones((self.count, 1)))
        sizes = summed(before)
        return Tokens(summed(self.values * before) * sizes.apply("Reciprocal"), self.count - removed, sizes)


def encode(weights: Weights, tokens: Tokens, merges: Mapping[int, int]) -> Tokens:
    for index in range(LAYERS):
        layer, heads = f"encoder.layers.{index}", (tokens.count, HEADS, HEAD_WIDTH)
        normed = weights.norm(f"{layer}.layer_norm1", tokens.values)
        query, key, value = (weights.linear(f"{layer}.self_attn.{part}_proj", normed) for part in "qkv")
        logits = (query * HEAD_WIDTH**-0.5).shaped(*heads).turned(1, 0, 2) @ key.shaped(*heads).turned(1, 2, 0)
        heard = (logits.apply("Softmax", axis=2) @ value.shaped(*heads).turned(1, 0, 2)).turned(1, 0, 2)
        tokens.values += weights.linear(f"{layer}.self_attn.out_proj", heard.shaped(tokens.count, WIDTH))
        if index in merges:
            tokens = tokens.merged(key.shaped(*heads).mean(1).shaped(tokens.count, HEAD_WIDTH).unit(), merges[index])
        tokens.values += weights.mlp(f"{layer}.mlp", weights.norm(f"{layer}.layer_norm2", tokens.values))
    return tokens


def pool(weights: Weights, tokens: Tokens) -> Value:
    """Attention with one fixed query. So the keys' weights go into the query, and values are made after the sum."""
    matrix, bias = "head.attention.in_proj_weight", "head.attention.in_proj_bias"
    query = weights.get("head.probe", 1, WIDTH).apply(
        "Gemm", weights.get(matrix, WIDTH, WIDTH), weights.get(bias, WIDTH), transB=1
    )
    key_weights, value_weights = (weights.get(matrix, HEADS, HEAD_WIDTH, WIDTH, part=part) for part in (1, 2))
    probes = ((query * HEAD_WIDTH**-0.5).shaped(HEADS, 1, HEAD_WIDTH) @ key_weights).shaped(HEADS, WIDTH)
    normed = weights.norm("post_layernorm", tokens.values)
    sums = probes.apply("Gemm", normed, transB=1).apply("Softmax", axis=1) @ normed
    heard = (value_weights @ sums.shaped(HEADS, WIDTH, 1)).shaped(1, WIDTH) + weights.get(bias, WIDTH, part=2)
    pooled = weights.linear("head.attention.out_proj", heard)
    return pooled + weights.mlp("head.mlp", weights.norm("head.layernorm", pooled))


def image_tower(folder: Path, merges: Mapping[int, int], file: str = PUBLISHED, start: int = 0) -> Value:
    """From one RGB picture, from 0 to 1, to its embedding at length 1."""
    graph, across = Graph("picture", [1, 3, SIDE, SIDE]), SIDE // PATCH
    weights = Weights(graph, folder, "vision_model", file, start)
    patches = (graph.input * 2.0 - 1.0).shaped(3, across, PATCH, across, PATCH).turned(1, 3, 0, 2, 4)
    tokens = patches.shaped(across**2, 3 * PATCH**2).apply(
        "Gemm",
        weights.get("embeddings.patch_embedding.weight", WIDTH, 3 * PATCH**2),
        weights.get("embeddings.patch_embedding.bias"),
        transB=1,
    )
    tokens += weights.get("embeddings.position_embedding.weight")
    return pool(weights, encode(weights, Tokens(tokens, across**2), merges)).unit()


def embed_pictures(folder: Path, pictures: Iterable[Image.Image], merges: Mapping[int, int]) -> Floats:
    embedding = image_tower(folder, merges)
    return embedding.graph.run(embedding, (pixels(picture, SIDE) for picture in pictures), folder)


def embed_texts(folder: Path, texts: Iterable[str]) -> Floats:
    graph = Graph("words", [TEXT_TOKENS], TensorProto.INT64)
    weights = Weights(graph, folder, "text_model")
    tokens = weights.get("embeddings.token_embedding.weight").rows(graph.input)
    tokens += weights.get("embeddings.position_embedding.weight")
    last = encode(weights, Tokens(tokens, TEXT_TOKENS), {}).values.rows([TEXT_TOKENS - 1])
    embedding = weights.linear("head", weights.norm("final_layer_norm", last)).unit()
    # Its stubs lack these methods.
    tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding(length=TEXT_TOKENS, pad_id=END_OF_TEXT)
    return graph.run(embedding, (np.array(tokenizer.encode(text.lower()).ids) for text in texts), folder)


def pixels(picture: Image.Image, side: int) -> Floats:
    """A batch of one picture, stretched as moodroom stretches it."""
    stretched = picture.convert("RGB").resize((side, side), Image.Resampling.BICUBIC)
    return np.asarray(stretched, np.float32).transpose(2, 0, 1)[None] / np.float32(255)
