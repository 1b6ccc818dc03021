"""Chains of dense layers, to measure how time and memory grow with the size of a model.

Usage: python3 utils/benchmarks/chain.py tf|stablehlo LAYERS > model.mlir
"""
import random
import struct
import sys
from pathlib import Path

WIDTH = 32  # Weights of 1,024 elements are the smallest that TensorFlow quantizes on their own.
ROW = f"tensor<1x{WIDTH}xf32>"
WEIGHTS = f"tensor<{WIDTH}x{WIDTH}xf32>"
BIAS = f"tensor<{WIDTH}xf32>"


def _floats(values: list[float]) -> bytes:
    return struct.pack(f"<{len(values)}f", *values)


def _constants(layer: int) -> tuple[str, str]:
    """Weights and a bias that no other layer has, and that keep values near 1 at any depth."""
    rng = random.Random(layer)
    columns = rng.sample(range(WIDTH), WIDTH)
    weights = [0.0] * WIDTH**2
    for row, column in enumerate(columns):
        weights[row * WIDTH + column] = rng.uniform(0.4, 0.6)
    bias = [rng.uniform(0.1, 0.9) for _ in columns]
    return f'dense<"0x{_floats(weights).hex()}">', f'dense<"0x{_floats(bias).hex()}">'


def _tf_layer(i: int) -> str:
    weights, bias = _constants(i)
    return f"""
    %w{i} = "tf.Const"() {{value = {weights} : {WEIGHTS}}} : () -> {WEIGHTS}
    %b{i} = "tf.Const"() {{value = {bias} : {BIAS}}} : () -> {BIAS}
    %p{i} = "tf.MatMul"(%x{i}, %w{i}) : ({ROW}, {WEIGHTS}) -> {ROW} loc("fc{i}/MatMul@main")
    %s{i} = "tf.BiasAdd"(%p{i}, %b{i}) : ({ROW}, {BIAS}) -> {ROW} loc("fc{i}/BiasAdd@main")
    %x{i + 1} = "tf.Relu"(%s{i}) : ({ROW}) -> {ROW} loc("fc{i}/Relu@main")"""


def _stablehlo_layer(i: int) -> str:
    weights, bias = _constants(i)
    return f"""
    %w{i} = stablehlo.constant {weights} : {WEIGHTS}
    %b{i} = stablehlo.constant {bias} : {ROW}
    %z{i} = stablehlo.constant dense<0.0> : {ROW}
    %p{i} = stablehlo.dot_general %x{i}, %w{i}, contracting_dims = [1] x [0]
        : ({ROW}, {WEIGHTS}) -> {ROW} loc("fc{i}/dot_general")
    %s{i} = stablehlo.add %p{i}, %b{i} : {ROW} loc("fc{i}/add")
    %x{i + 1} = stablehlo.maximum %s{i}, %z{i} : {ROW} loc("fc{i}/max")"""


def model(dialect: str, layers: int) -> str:
    """The text of a module in "tf" or "stablehlo". Both compute the same."""
    layer = {"tf": _tf_layer, "stablehlo": _stablehlo_layer}[dialect]
    return f"""module {{
  func.func @main(%x0: {ROW}) -> {ROW} {{{"".join(map(layer, range(layers)))}
    return %x{layers} : {ROW}
  }}
}}
"""


def write_samples(path: Path, count: int) -> None:
    """A .npy file of `count` inputs for any of the models."""
    rng = random.Random(0)
    header = repr({"descr": "<f4", "fortran_order": False, "shape": (count, 1, WIDTH)}) + "\n"
    values = _floats([rng.uniform(-1, 1) for _ in range(count * WIDTH)])
    path.write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + values)


if __name__ == "__main__":
    sys.stdout.write(model(sys.argv[1], int(sys.argv[2])))
