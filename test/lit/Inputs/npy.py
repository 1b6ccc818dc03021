"""npy.py PATH DTYPE SHAPE VALUES... writes an array, such as: x.npy '<f8' 2,1 0.5 1

Values that end in ... are repeated until the array is full.
"""
import itertools
import math
import struct
import sys

path, dtype, shape, *values = sys.argv[1:]
code = {"f4": "f", "f8": "d", "i1": "b", "i4": "i", "i8": "q"}[dtype[1:]]
sizes = tuple(int(size) for size in shape.split(",") if size)
if values[-1:] == ["..."]:
    values = list(itertools.islice(itertools.cycle(values[:-1]), math.prod(sizes)))
header = repr({"descr": dtype, "fortran_order": False, "shape": sizes}).encode() + b"\n"
numbers = map(float if dtype[1] == "f" else int, values)
with open(path, "wb") as file:
    file.write(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header)
    file.write(struct.pack(dtype[0] + code * len(values), *numbers))
