"""closer.py REFERENCE A B fails unless A is closer to REFERENCE than B is. All hold f32."""
import array
import struct
import sys


def read(path):
    with open(path, "rb") as file:
        data = file.read()
    return array.array("f", data[10 + struct.unpack("<H", data[8:10])[0]:])


reference, first, second = map(read, sys.argv[1:])
errors = [sum((x - y) ** 2 for x, y in zip(reference, values, strict=True))
          for values in (first, second)]
print(*errors)
sys.exit(0 if errors[0] < errors[1] else 1)
