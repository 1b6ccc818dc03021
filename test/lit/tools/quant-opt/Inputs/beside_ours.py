"""Runs each of MLIR's registered passes before and after passes of ours."""
import re
import subprocess
import sys


def run(*flags):
    return subprocess.run(["quant-opt", *flags], capture_output=True, text=True)


ours = run("--pass-reference").stdout
listed = re.findall(r"^  --([\w-]+)", run("--list-passes").stdout, re.MULTILINE)
shown = run("--help").stdout  # It leaves out our aliases.
general = [name for name in listed if f"--{name} " in shown and f"## `-{name}`" not in ours]
assert {"remove-dead-values", "sccp", "inline"} <= set(general) and "quant-ptq" not in general
for name in general:
    for flags in ([f"-{name}", "-quant-optimize"],
                  ["-quant-quantize-composite-functions", f"-{name}"]):
        result = run(sys.argv[1], *flags)
        assert result.returncode == 0 and "stablehlo.abs" in result.stdout, (flags, result.stderr)
