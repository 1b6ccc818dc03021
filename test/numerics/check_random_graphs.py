"""Takes random graphs through every pass that promises equality, under --verify-numerics.

Each pass runs alone, and in the pipelines that give it the input that it expects. Prints the passes
that changed a graph, and exits with 1 unless every such change was checked and found sound.
"""
import argparse
import re
import subprocess
import sys
from pathlib import Path

import random_graphs

OPTIONS = {
    "quant-write-module": "=path=/dev/null",
}
# These work from calibration data.
NEEDS_DATA = ["quant-equalize", "quant-keep-fragile-layers", "quant-keep-sensitive-layers",
              "quant-rank-layers"]

# Commas part the options of a pass.
PIPELINES = {
    "tf": [
        "-canonicalize -quant-add-quantization-unit-loc -quant-prepare-lifting -cse "
        "-quant-lift-quantizable-spots-as-functions -quant-insert-custom-aggregation-ops "
        "-quant-add-dump-tensor-op=debugger_type=float_per_layer -inline -symbol-dce",
        "-quant-prepare-lifting=target-opset=XLA -tf-optimize "
        "-quant-lift-quantizable-spots-as-functions=target-opset=XLA -tf-shape-inference",
        "-quant-ptq=target-opset=XLA,{data}",
        "-quant-ptq=target-opset=XLA,enable-per-channel-quantization,{data}",
        "-quant-ptq=target-opset=UNIFORM_QUANTIZED,{data}",
    ],
    "stablehlo": [
        "-stablehlo-process-nchw-tensor -stablehlo-prepare-lifting "
        "-stablehlo-lift-quantizable-spots-as-functions -quant-insert-custom-aggregation-ops "
        "-stablehlo-xla-call-module-to-call -inline -canonicalize",
        "-quant-ptq=unpack-quantized-types,{data}",
        "-inline -stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops "
        "-tf-xla-call-module-serialization -tf-xla-call-module-deserialization "
        "-stablehlo-unwrap-xla-call-module-op",
    ],
}


def quant_opt(*arguments):
    return subprocess.run(["quant-opt", *map(str, arguments)], capture_output=True, text=True)


def passes_that_keep_results():
    sections = quant_opt("--pass-reference").stdout.split("\n## `-")[1:]
    names = [text.split("`")[0] for text in sections if re.search(r"\. Keeps results\.", text)]
    return [f"-{name}{OPTIONS.get(name, '')}" for name in names + ["canonicalize", "cse", "sccp"]
            if name not in NEEDS_DATA]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the graphs and the reproducers")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=40, help="of graphs in each dialect")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)

    failures = 0
    for dialect, pipelines in PIPELINES.items():
        path = args.folder / f"{dialect}.mlir"
        graphs = random_graphs.functions(dialect, args.seed, args.count)
        path.write_text(random_graphs.module(graphs))
        files = [args.folder / f"{dialect}_{graph.name}.npy" for graph in graphs]
        for file, graph in zip(files, graphs):
            file.write_bytes(random_graphs.data_set(graph, samples=3))
        data = "calibration={" + ",".join(map(str, files)) + "}"
        unchanged = quant_opt(path).stdout
        for flags in passes_that_keep_results() + pipelines:
            words = [word.replace(",", " ").format(data=data) for word in flags.split()]
            done = quant_opt(path, *words, "--verify-numerics",
                             f"--numerics-seed={args.seed}",
                             f"--numerics-reproducer={args.folder}/failure_{failures}.mlir")
            if done.returncode or " is unchecked" in done.stderr:
                failures += 1
                print(f"FAILED on {path}: {flags}\n{done.stderr}", file=sys.stderr)
            elif done.stdout != unchanged:
                print(f"{dialect}: {flags}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
