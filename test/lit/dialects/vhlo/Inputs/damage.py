"""Usage: damage.py FILE   Checks that no damaged copy of an artifact kills quant-opt."""
import subprocess
import sys

with open(sys.argv[1], "rb") as file:
    sound = file.read()

copies = [sound[:size] for size in range(5, len(sound), 97)]
# A zero starts the longest kind of number, so it turns a count into a huge one.
copies += [sound[:at] + b"\0" + sound[at + 1:] for at in range(22, len(sound), 7)]

refused = 0
for copy in copies:
    run = subprocess.run(["quant-opt", "-stablehlo-deserialize"], input=copy, capture_output=True)
    assert run.returncode == 0 or (run.returncode == 1 and b"error" in run.stderr), (copy, run)
    refused += b"this bytecode is corrupt" in run.stderr
assert refused > 0, "no copy was beyond MLIR's own checks"
