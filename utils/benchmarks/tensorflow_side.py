"""What utils/bench asks of TensorFlow. It runs in the reference's Python, one job a process."""

import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np

THREADS = 2
SAMPLES, WARM_UP = 32, 8


def repeated(source: str, count: int) -> Any:
    inputs = np.load(source)
    return np.resize(inputs, (count, *inputs.shape[1:]))


def write_samples(source: str, count: str, path: str) -> None:
    np.save(path, repeated(source, int(count)))


def median_seconds(samples: Any, run: Callable[[Any], object]) -> float:
    seconds = []
    for sample in samples:
        start = time.perf_counter()
        run(sample)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[WARM_UP:])


def frozen_graph(model: str) -> None:
    import tensorflow as tf
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

    tf.config.threading.set_intra_op_parallelism_threads(THREADS)
    loaded = tf.saved_model.load(f"{model}/saved_model")
    frozen = convert_variables_to_constants_v2(loaded.signatures["serving_default"])
    samples = repeated(f"{model}/inputs.npy", SAMPLES)
    print(median_seconds(samples, lambda sample: frozen(tf.constant(sample))))


def convert(model: str, precision: str, data: str, path: str) -> None:
    import tensorflow as tf

    converter = tf.lite.TFLiteConverter.from_saved_model(f"{model}/saved_model")
    if precision == "int8":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: ([x] for x in np.load(data))
    Path(path).write_bytes(converter.convert())


def interpreter_of(flatbuffer: str, threads: int) -> Callable[[Any], None]:
    import tensorflow as tf

    interpreter = tf.lite.Interpreter(model_path=flatbuffer, num_threads=threads)
    interpreter.allocate_tensors()
    argument = interpreter.get_input_details()[0]

    def run(sample: Any) -> None:
        interpreter.set_tensor(argument["index"], sample.reshape(argument["shape"]))
        interpreter.invoke()

    return run


def litert(*files: str) -> None:
    """For each model and its samples: the latency, and a sample's share of a data set's time."""
    seconds = []
    for flatbuffer, source in zip(files[::2], files[1::2]):
        samples = repeated(source, SAMPLES)
        latency = median_seconds(samples, interpreter_of(flatbuffer, THREADS))
        runs = [interpreter_of(flatbuffer, 1) for _ in range(THREADS)]
        with ThreadPoolExecutor(THREADS) as pool:
            side_by_side = 1 / sum(1 / s for s in pool.map(partial(median_seconds, samples), runs))
        seconds += [latency, min(latency, side_by_side)]
    print(*seconds)


def debugger_flow(model: str, data: str, folder: str) -> None:
    """Quantizes with per-layer dumps, runs the result, and compares the dumps."""
    import tensorflow as tf
    from tensorflow.compiler.mlir.quantization.tensorflow import quantization_options_pb2
    from tensorflow.compiler.mlir.quantization.tensorflow.python import quantize_model
    from tensorflow.core.framework import tensor_pb2

    options = quantization_options_pb2.QuantizationOptions(op_set="TF")
    debugger = options.debugger_config
    debugger.debugger_type = debugger.DEBUGGER_TYPE_FLOAT_PER_LAYER
    debugger.log_dir_path = f"{folder}/dumps"
    inputs = np.load(data)
    quantize_model.quantize(
        f"{model}/saved_model", f"{folder}/int8", options, [{"input": x} for x in inputs]
    )

    # Only the graph interface of TensorFlow 1 runs the dump ops.
    with tf.compat.v1.Session(graph=tf.Graph()) as runner:
        graph = tf.compat.v1.saved_model.load(runner, ["serve"], f"{folder}/int8")
        signature = graph.signature_def["serving_default"]
        for x in inputs:
            runner.run(signature.outputs["logits"].name, {signature.inputs["input"].name: x})

    def read(path: str) -> Any:
        records = tf.compat.v1.io.tf_record_iterator(path, tf.io.TFRecordOptions("ZLIB"))
        return np.stack([tf.make_ndarray(tensor_pb2.TensorProto.FromString(r)) for r in records])

    for layer in sorted(os.listdir(debugger.log_dir_path)):
        expected = read(f"{debugger.log_dir_path}/{layer}/unquantized_tensor_data.pb")
        actual = read(f"{debugger.log_dir_path}/{layer}/quantized_tensor_data.pb")
        print(layer, 10 * np.log10(np.sum(expected**2) / np.sum((actual - expected) ** 2)))


if __name__ == "__main__":
    JOBS: list[Callable[..., None]] = [write_samples, frozen_graph, convert, litert, debugger_flow]
    {job.__name__: job for job in JOBS}[sys.argv[1]](*sys.argv[2:])
