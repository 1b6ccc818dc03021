"""Usage: damage.py FILE   Checks that no damaged copy of an artifact kills quant-opt."""
import subprocess
import sys

with open(sys.argv[1], "rb") as file:
    sound = file.read()

copies = [sound[:size] for size in range(5, len(sound), 97)]
# A zero starts the longest kind of number, so it turns a count into a huge one.
copies += [sound[:at] + b"\0" + sound[at + 1:] for at in range(22, len(sound), 7)]


def number_at(at):
    """Its value and its end. The trailing zeros of its first byte count the bytes that follow."""
    size = (sound[at] & -sound[at]).bit_length()
    return int.from_bytes(sound[at:at + size], "little") >> size, at + size


def with_one_attribute():
    """Claims a single attribute, so that MLIR writes the others past the end of its table."""
    at = sound.index(b"\0") + 1
    while sound[at] != 3:
        at = sum(number_at(at + 1))
    _, start = number_at(at + 1)
    size = number_at(start)[1] - start
    return sound[:start] + (3 << size - 1).to_bytes(size, "little") + sound[start + size:]


run = subprocess.run(["quant-opt"], input=with_one_attribute(), capture_output=True)
assert run.returncode == 1 and b"this bytecode" in run.stderr, run

refused = 0
for copy in copies:
    run = subprocess.run(["quant-opt", "-stablehlo-deserialize"], input=copy, capture_output=True)
    assert run.returncode == 0 or (run.returncode == 1 and b"error" in run.stderr), (copy, run)
    refused += b"this bytecode is corrupt" in run.stderr
assert refused > 0, "no copy was beyond MLIR's own checks"
