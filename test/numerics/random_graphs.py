"""Small random graphs, of the kind that rewrites go wrong on.

Sizes repeat, so that a wrong axis still has the right shape. Constants and intermediate values are
shared, broadcasts run along any axis, and both layouts occur.
"""
import math
import random
import struct
from collections import namedtuple

Value = namedtuple("Value", "name shape element", defaults=["f32"])
Function = namedtuple("Function", "name argument results text")


def type_of(value):
    return "tensor<" + "".join(f"{size}x" for size in value.shape) + value.element + ">"


def array(numbers):
    return f"array<i64: {', '.join(map(str, numbers))}>" if numbers else "array<i64>"


def nested(numbers, shape):
    if not shape:
        return str(next(numbers))
    return "[" + ", ".join(nested(numbers, shape[1:]) for _ in range(shape[0])) + "]"


class Graph:
    """What both dialects share. Each step takes the latest value and gives the next."""

    def __init__(self, rng):
        self.rng = rng
        self.lines = []
        self.constants = {}
        self.values = []
        self.channels = None  # The axis that the last layer had them on.

    def op(self, name, operands, shape, attrs="", element="f32", region=""):
        result = Value(f"%{len(self.lines)}", tuple(shape), element)
        self.lines.append(
            f'{result.name} = "{name}"({", ".join(x.name for x in operands)}) {region}{{{attrs}}}'
            f' : ({", ".join(map(type_of, operands))}) -> {type_of(result)}'
        )
        return result

    def literal(self, numbers, shape, element="f32"):
        dense = f"dense<{nested(iter(numbers), shape)}> : {type_of(Value('', shape, element))}"
        return self.op(self.CONSTANT, [], shape, f"value = {dense}", element)

    def constant(self, shape, kind="any"):
        key = (tuple(shape), kind)
        if key not in self.constants or self.rng.random() < 0.6:
            numbers = [round(self.rng.uniform(0.25, 1.5), 3) for _ in range(math.prod(shape))]
            if kind == "any":
                numbers = [self.rng.choice([-1, 1]) * x for x in numbers]
            if kind == "any" and self.rng.random() < 0.1:
                numbers = [self.rng.choice([0.0, 1.0, -1.0, 2.0])] * len(numbers)
            self.constants[key] = self.literal(numbers, shape)
        return self.constants[key]

    def size(self):
        return self.rng.choice([1, 2, 3, 3, 3, 4])

    def some_axis(self, x):
        if self.channels is not None and self.channels < len(x.shape) and self.rng.random() < 0.7:
            return self.channels
        return self.rng.randrange(len(x.shape))

    def either_order(self, x, y):
        return [x, y] if self.rng.random() < 0.75 else [y, x]

    def permutation(self, x):
        if len(x.shape) == 4 and self.rng.random() < 0.8:
            return self.rng.choice([[0, 3, 1, 2], [0, 3, 1, 2], [0, 2, 3, 1]])
        return self.rng.sample(range(len(x.shape)), len(x.shape))

    def residual(self, x):
        other = self.rng.choice([value for value in self.values if value.shape == x.shape])
        return self.op(self.rng.choice(self.ARITHMETIC), self.either_order(x, other), x.shape)

    def function(self, name):
        rank = self.rng.choice([2, 3, 4, 4, 4])
        shape = (self.rng.choice([1, 3]), *(self.size() for _ in range(1, rank)))
        x = argument = Value("%x", shape)
        self.values.append(x)
        for _ in range(self.rng.randint(1, 3)):
            steps = [self.convolution if len(x.shape) == 4 else self.product]
            steps += self.rng.choices(self.steps(), k=self.rng.randint(1, 4))
            for step in steps[self.rng.random() < 0.15:]:
                x = step(x)
                self.values.append(x)
        results = [x] + self.rng.sample(self.values, self.rng.random() < 0.25)
        types = ", ".join(map(type_of, results))
        self.lines.append(f"return {', '.join(value.name for value in results)} : {types}")
        body = "".join(f"  {line}\n" for line in self.lines)
        text = f"func.func private @{name}(%x: {type_of(argument)}) -> ({types}) {{\n{body}}}\n"
        return Function(name, argument, list(map(type_of, results)), text)


class TensorFlow(Graph):
    CONSTANT = "tf.Const"
    ARITHMETIC = ["tf.AddV2", "tf.Mul", "tf.Mul", "tf.Sub"]

    def steps(self):
        return [self.arithmetic] * 5 + [self.bias, self.bias, self.batch_norm, self.activation,
                                        self.activation, self.fake_quant, self.transpose,
                                        self.reshape, self.residual, self.divide]

    def layout(self, x):
        if self.channels not in (1, 3):
            self.channels = self.rng.choice([1, 3])
        return "NCHW" if self.channels == 1 and len(x.shape) == 4 else "NHWC"

    def convolution(self, x):
        self.channels = self.rng.choice([1, 3, 3])
        spatial = [2, 3] if self.channels == 1 else [1, 2]
        inputs, outputs, stride = x.shape[self.channels], self.size(), self.rng.choice([1, 1, 2])
        window = [self.rng.randint(1, x.shape[axis]) for axis in spatial]
        padding = self.rng.choice(["SAME", "SAME", "VALID"])
        is_depthwise = inputs <= 4 and self.rng.random() < 0.3
        shape, strides = list(x.shape), [1, 1, 1, 1]
        shape[self.channels] = inputs * outputs if is_depthwise else outputs
        for axis, size in zip(spatial, window):
            shape[axis] = (x.shape[axis] - (size if padding == "VALID" else 1)) // stride + 1
            strides[axis] = stride
        weights = self.constant([*window, inputs, outputs])
        if self.rng.random() < 0.2:
            weights = self.fake_quant(weights)
        return self.op("tf.DepthwiseConv2dNative" if is_depthwise else "tf.Conv2D", [x, weights],
                       shape, f'data_format = "{self.layout(x)}", padding = "{padding}", '
                       f"strides = {strides}")

    def product(self, x):
        self.channels = len(x.shape) - 1
        shape = [*x.shape[:-1], self.size()]
        is_transposed = self.rng.random() < 0.3
        weights = self.constant([x.shape[-1], shape[-1]][::-1 if is_transposed else 1])
        flag = str(is_transposed).lower()
        if len(shape) == 2:
            return self.op("tf.MatMul", [x, weights], shape, f"transpose_b = {flag}")
        if self.rng.random() < 0.5:
            return self.op("tf.BatchMatMulV2", [x, weights], shape, f"adj_y = {flag}")
        equation = "abc,dc->abd" if is_transposed else "abc,cd->abd"
        return self.op("tf.Einsum", [x, weights], shape, f'equation = "{equation}"')

    def broadcastable(self, x, kind="any"):
        axis = self.some_axis(x)
        shape = [size if i == axis else 1 for i, size in enumerate(x.shape)]
        shape = self.rng.choice([shape, shape[axis:], shape[axis:], [], x.shape])
        return self.constant(shape, kind)

    def arithmetic(self, x):
        operands = self.either_order(x, self.broadcastable(x))
        return self.op(self.rng.choice(self.ARITHMETIC), operands, x.shape)

    def divide(self, x):
        return self.op("tf.RealDiv", [x, self.broadcastable(x, "positive")], x.shape)

    def bias(self, x):
        layout = self.layout(x)
        bias = self.constant([x.shape[1 if layout == "NCHW" else -1]])
        return self.op("tf.BiasAdd", [x, bias], x.shape, f'data_format = "{layout}"')

    def batch_norm(self, x):
        if len(x.shape) != 4:
            return x
        layout = self.layout(x)
        operands = [x] + [self.constant([x.shape[self.channels]], kind)
                          for kind in ["any", "any", "any", "positive"]]
        y = self.op("tf.FusedBatchNormV3", operands, x.shape,
                    f'data_format = "{layout}", epsilon = 0.01 : f32, is_training = false')
        line = self.lines[-1].replace(" =", ":6 =", 1).replace("-> ", "-> (")
        self.lines[-1] = line + f", {type_of(operands[1])}" * 4 + ", tensor<*xf32>)"
        return y._replace(name=y.name + "#0")

    def activation(self, x):
        name = self.rng.choice(["Relu", "Relu", "Relu6", "Relu6", "Tanh", "Neg", "Identity"])
        return self.op("tf." + name, [x], x.shape)

    def fake_quant(self, x):
        attrs = (f"num_bits = {self.rng.choice([2, 3, 4, 8, 8, 8])}, "
                 f"narrow_range = {self.rng.choice(['true', 'false'])}")
        shape = self.rng.choice([(), (), x.shape[-1:]])
        low = self.rng.choice([-2.0, -1.0, -0.7, 0.0, 0.25])
        bounds = [self.literal([low] * math.prod(shape), shape),
                  self.literal(self.rng.choices([1.0, 1.3, 6.0], k=math.prod(shape)), shape)]
        name = "tf.FakeQuantWithMinMaxVars" + "PerChannel" * len(shape)
        return self.op(name, [x, *bounds], x.shape, attrs)

    def transpose(self, x):
        order = self.permutation(x)
        return self.op("tf.Transpose", [x, self.literal(order, [len(order)], "i32")],
                       [x.shape[axis] for axis in order])

    def reshape(self, x):
        shape = self.rng.choice([x.shape[::-1], (math.prod(x.shape[:-1]), x.shape[-1])])
        return self.op("tf.Reshape", [x, self.literal(shape, [len(shape)], "i32")], shape)


class StableHlo(Graph):
    CONSTANT = "stablehlo.constant"
    ARITHMETIC = ["stablehlo." + name for name in ["add", "add", "multiply", "subtract"]]

    def steps(self):
        return [self.arithmetic] * 5 + [self.batch_norm, self.activation, self.activation,
                                        self.transpose, self.pool, self.reshape, self.residual,
                                        self.divide]

    def weights(self, shape):
        if self.rng.random() < 0.8:
            return self.constant(shape)
        order = self.rng.sample(range(len(shape)), len(shape))
        source = self.constant([shape[order.index(axis)] for axis in range(len(shape))])
        return self.op("stablehlo.transpose", [source], shape, f"permutation = {array(order)}")

    def convolution(self, x):
        self.channels = self.rng.choice([1, 3])
        spatial = [2, 3] if self.channels == 1 else [1, 2]
        inputs = x.shape[self.channels]
        groups = inputs if inputs <= 4 and self.rng.random() < 0.25 else 1
        window = [self.rng.randint(1, x.shape[axis]) for axis in spatial]
        padding = [[self.rng.randint(0, 1), self.rng.randint(0, 1)] for _ in spatial]
        strides = [self.rng.choice([1, 1, 2]) for _ in spatial]
        shape = list(x.shape)
        shape[self.channels] = groups * self.size()
        for axis, size, edges, stride in zip(spatial, window, padding, strides):
            shape[axis] = (x.shape[axis] + sum(edges) - size) // stride + 1
        sizes = {"0": window[0], "1": window[1], "i": inputs // groups, "o": shape[self.channels]}
        kernel = self.rng.choice(["oi01", "oi01", "01io"] if self.channels == 1 else
                                 ["01io", "01io", "01oi"])
        layout = "[b, f, 0, 1]" if self.channels == 1 else "[b, 0, 1, f]"
        return self.op(
            "stablehlo.convolution", [x, self.weights([sizes[axis] for axis in kernel])], shape,
            f"dimension_numbers = #stablehlo.conv<{layout}x[{', '.join(kernel)}]->{layout}>, "
            f"window_strides = {array(strides)}, padding = dense<{padding}> : tensor<2x2xi64>, "
            f"feature_group_count = {groups}, batch_group_count = 1")

    def product(self, x):
        self.channels = len(x.shape) - 1
        left = self.rng.choice([self.channels, self.channels, 0])
        right, outputs = self.rng.choice([0, 0, 1]), self.size()
        weights = self.weights([x.shape[left], outputs][::-1 if right else 1])
        return self.op("stablehlo.dot_general", [x, weights],
                       [*x.shape[:left], *x.shape[left + 1:], outputs],
                       f"dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = "
                       f"[{left}], rhs_contracting_dimensions = [{right}]>")

    def broadcast(self, x, shape, axes):
        return self.op("stablehlo.broadcast_in_dim", [x], shape,
                       f"broadcast_dimensions = {array(axes)}")

    def like(self, x, kind="any"):
        axis, rank = self.some_axis(x), len(x.shape)
        form = self.rng.choice(["vector", "vector", "twice", "scalar", "whole"])
        if form == "whole":
            return self.constant(x.shape, kind)
        if form == "scalar":
            return self.broadcast(self.constant([], kind), x.shape, [])
        vector = self.constant([x.shape[axis]], kind)
        if form == "vector":
            return self.broadcast(vector, x.shape, [axis])
        thin = [size if i == axis else 1 for i, size in enumerate(x.shape)]
        return self.broadcast(self.broadcast(vector, thin, [axis]), x.shape, range(rank))

    def arithmetic(self, x):
        name = self.rng.choice(self.ARITHMETIC)
        return self.op(name, self.either_order(x, self.like(x)), x.shape)

    def divide(self, x):
        return self.op("stablehlo.divide", [x, self.like(x, "positive")], x.shape)

    def batch_norm(self, x):
        axis = self.some_axis(x)
        operands = [self.constant([x.shape[axis]], kind) for kind in 3 * ["any"] + ["positive"]]
        return self.op("stablehlo.batch_norm_inference", [x, *operands], x.shape,
                       f"epsilon = 0.01 : f32, feature_index = {axis}")

    def activation(self, x):
        def splat(number):
            return self.broadcast(self.literal([number], []), x.shape, [])

        low, high = self.rng.choice([0.0, 0.0, 0.0, -1.0, 7.0]), self.rng.choice([6.0, 6.0, 1.0])
        form = self.rng.choice(["maximum", "maximum", "both", "reversed", "clamp", "tanh"])
        if form == "tanh":
            return self.op("stablehlo.tanh", [x], x.shape)
        if form == "clamp":
            bounds = [self.literal([low], []), self.literal([high], [])]
            return self.op("stablehlo.clamp", [bounds[0], x, bounds[1]], x.shape)
        if form == "reversed":
            x = self.op("stablehlo.minimum", self.either_order(x, splat(high)), x.shape)
        x = self.op("stablehlo.maximum", self.either_order(x, splat(low)), x.shape)
        if form == "both":
            x = self.op("stablehlo.minimum", self.either_order(x, splat(high)), x.shape)
        return x

    def transpose(self, x):
        order = self.permutation(x)
        return self.op("stablehlo.transpose", [x], [x.shape[axis] for axis in order],
                       f"permutation = {array(order)}")

    def pool(self, x):
        window = [self.rng.randint(1, min(size, 2)) for size in x.shape]
        padding = [[self.rng.randint(0, size - 1), 0] for size in window]
        strides = [self.rng.randint(1, size) for size in window]
        shape = [(size + edges[0] - extent) // stride + 1
                 for size, edges, extent, stride in zip(x.shape, padding, window, strides)]
        name, start = self.rng.choice([("maximum", "0xFF800000"), ("add", 0.0)])
        region = ("({^bb0(%a: tensor<f32>, %b: tensor<f32>): "
                  f"%c = stablehlo.{name} %a, %b : tensor<f32> "
                  "stablehlo.return %c : tensor<f32>}) ")
        return self.op("stablehlo.reduce_window", [x, self.literal([start], [])], shape,
                       f"window_dimensions = {array(window)}, window_strides = {array(strides)}, "
                       f"padding = dense<{padding}> : tensor<{len(shape)}x2xi64>", region=region)

    def reshape(self, x):
        shape = self.rng.choice([x.shape[::-1], (math.prod(x.shape[:-1]), x.shape[-1])])
        return self.op("stablehlo.reshape", [x], shape)


DIALECTS = {"tf": TensorFlow, "stablehlo": StableHlo}


def functions(dialect, seed, count):
    return [DIALECTS[dialect](random.Random(f"{dialect} {seed} {i}")).function(f"graph_{i}")
            for i in range(count)]


def data_set(graph, samples):
    """The bytes of a .npy file."""
    shape = (samples, *graph.argument.shape)
    rng = random.Random(graph.text)
    numbers = [rng.uniform(-1, 1) for _ in range(math.prod(shape))]
    header = str({"descr": "<f4", "fortran_order": False, "shape": shape}).ljust(117) + "\n"
    return b"\x93NUMPY\1\0" + struct.pack(f"<H118s{len(numbers)}f", 118, header.encode(), *numbers)


def module(graphs):
    """The text of the functions, and of a @main that calls them all."""
    arguments = ", ".join(f"%x{i}: {type_of(graph.argument)}" for i, graph in enumerate(graphs))
    types = ", ".join(result for graph in graphs for result in graph.results)
    calls, results = "", []
    for i, graph in enumerate(graphs):
        calls += (f"  %{i}:{len(graph.results)} = call @{graph.name}(%x{i}) : "
                  f"({type_of(graph.argument)}) -> ({', '.join(graph.results)})\n")
        results += [f"%{i}#{k}" for k in range(len(graph.results))]
    return (f"func.func @main({arguments}) -> ({types}) {{\n{calls}"
            f"  return {', '.join(results)} : {types}\n}}\n" + "".join(g.text for g in graphs))
