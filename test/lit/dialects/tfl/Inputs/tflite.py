"""Makes and inspects .tflite files by their field numbers, without quant-opt.

tflite.py make SOURCE   writes the model that the Python expression in SOURCE gives
tflite.py list FILE     prints its op codes with their versions, and its buffers
"""
import struct
import sys


def scalar(code):
    return lambda value: struct.pack("<" + code, value)


def vector(code):
    return lambda *values: (len(values), struct.pack(f"<{len(values)}{code}", *values))


byte, word, long = scalar("b"), scalar("i"), scalar("q")
ints, longs, floats = vector("i"), vector("q"), vector("f")


def place(file, part):
    """Appends a table (a dict), tables (a list), a string or a vector. Returns where it starts."""
    file += bytes(-(len(file) + 4) % 8)
    start, children = len(file), []
    if isinstance(part, str):
        file += word(len(part)) + part.encode() + b"\0"
    elif isinstance(part, tuple):
        file += word(part[0]) + part[1]
    elif isinstance(part, list):
        file += word(len(part)) + bytes(4 * len(part))
        children = [(start + 4 + 4 * i, child) for i, child in enumerate(part)]
    else:
        count = max(part, default=-1) + 1
        slots = [8 + 8 * i if i in part else 0 for i in range(count)]
        file += struct.pack(f"<{count + 2}H", 4 + 2 * count, 8 + 8 * count, *slots)
        file += bytes(-len(file) % 8)
        vtable, start = start, len(file)
        file += word(start - vtable) + bytes(4 + 8 * count)
        for i, value in part.items():
            if isinstance(value, bytes):
                file[start + slots[i]:start + slots[i] + len(value)] = value
            else:
                children.append((start + slots[i], value))
    placed = {}
    for at, child in children:
        if id(child) not in placed:
            placed[id(child)] = place(file, child)
        file[at:at + 4] = word(placed[id(child)] - at)
    return start


def data(values):
    return {0: (len(values[1]), values[1])}


def tensor(name, shape, type=0, buffer=0, more=None):
    return {0: ints(*shape), 1: byte(type), 2: word(buffer), 3: name, **(more or {})}


def op(inputs, outputs, code=0, more=None):
    return {0: word(code), 1: ints(*inputs), 2: ints(*outputs), **(more or {})}


def model(codes, tensors, inputs, outputs, ops, buffers=(), version=3):
    subgraph = {0: tensors, 1: ints(*inputs), 2: ints(*outputs), 3: ops}
    file = bytearray(b"\0\0\0\0TFL3")
    file[:4] = word(place(file, {0: word(version), 1: [{3: word(code)} for code in codes],
                                 2: [subgraph], 4: [{}, *buffers]}))
    return bytes(file)


def list_parts(file):
    def read(code, at):
        return struct.unpack_from("<" + code, file, at)[0]

    def field(table, index):
        vtable = table - read("i", table)
        slot = read("H", vtable + 4 + 2 * index) if 4 + 2 * index < read("H", vtable) else 0
        return slot and table + slot

    def items(table, index, size):
        at = field(table, index)
        start = at + read("I", at)
        return range(start + 4, start + 4 + size * read("I", start), size) if at else []

    def number(table, index, fallback):
        return read("i", field(table, index)) if field(table, index) else fallback

    root = read("I", 0)
    for code in (at + read("I", at) for at in items(root, 1, 4)):
        print("code", number(code, 3, 0), "version", number(code, 2, 1))
    for buffer in (at + read("I", at) for at in items(root, 4, 4)):
        print("buffer", bytes(file[at] for at in items(buffer, 0, 1)).hex())


with open(sys.argv[2], "rb") as source:
    if sys.argv[1] == "make":
        sys.stdout.buffer.write(eval(source.read()))
    else:
        list_parts(source.read())
