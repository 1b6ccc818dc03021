"""Writes dumps of known content, compressed as TensorFlow's are: make_dumps.py SCENE DIR."""
import math
import os
import shutil
import struct
import sys
import zlib


def crc32c_of_byte(crc):
    for _ in range(8):
        crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    return crc


CRC_TABLE = [crc32c_of_byte(byte) for byte in range(256)]


def with_checksum(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc = crc >> 8 ^ CRC_TABLE[(crc ^ byte) & 0xFF]
    crc ^= 0xFFFFFFFF
    return data + struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def varint(n):
    return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)


def field(number, data):
    return varint(number << 3 | 2) + varint(len(data)) + data


def record(shape, values):
    dims = b"".join(field(2, b"\x08" + varint(size)) for size in shape)
    tensor = b"\x08\x01" + field(2, dims) + field(4, struct.pack(f"<{len(values)}f", *values))
    return with_checksum(struct.pack("<Q", len(tensor))) + with_checksum(tensor)


def write(path, data):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(data)


def layer(folder, node_name, *dumps):
    """Each dump is a list of (shape, values): first the float one, then the quantized one."""
    write(f"{folder}/quant_unit.pb", field(2, node_name) + field(3, b"main"))
    for kind, samples in zip(("unquantized", "quantized"), dumps):
        records = b"".join(record(*sample) for sample in samples)
        write(f"{folder}/{kind}_tensor_data.pb", zlib.compress(records))


def waves(gain=lambda index: 1, shape=(64, 16)):
    indices = range(math.prod(shape))
    return [(shape, [gain(i) * math.sin(i * i + sample) for i in indices]) for sample in (0, 1)]


def quantized(samples, reach):
    step = reach / 127
    return [(shape, [step * max(-127, min(127, round(x / step))) for x in values])
            for shape, values in samples]


def pair(samples, reach=1):
    return samples, quantized(samples, reach)


def vector(*values):
    return [((len(values),), values)]


def causes():
    layer("fn_1", b"sound", *pair(waves()))
    layer("fn_2", b"lopsided", *pair(waves(lambda i: 1000 if i % 16 in (3, 11) else 1), 1000))
    layer("fn_3", b"downstream", waves(), waves(lambda i: -1))
    layer("fn_4", b"narrow", *pair(waves(), 0.5))
    layer("fn_10", b"coarse", *pair(waves(), 25.4))
    write("./layers.txt", b"fn_1\r\nfn_10\r\ngone\r\nfn_4\r\nfn_2\r\nfn_3\r\n")


def exact():
    layer("fn_1", b"_empty_node", vector(6, 8), vector(6, 7))
    layer("fn_2", b"same", vector(0, 0), vector(0, 0))
    layer("fn_3", b"overflow", vector(1, 2), vector(1, math.inf))
    layer("fn_4", b"dynamic", vector(1) + vector(1, 2), vector(1) + vector(1, 2))


def hidden():
    def shifted(offset, samples=None):
        return [(shape, [x + offset(i, sample) for i, x in enumerate(values)])
                for sample, (shape, values) in enumerate(samples or waves())]

    def lost(name, offset, count=2):
        zeros = waves(lambda i: 0)
        layer(name, name.encode(), shifted(offset)[:count], shifted(offset, zeros)[:count])

    lost("causal", lambda i, sample: -1e9 * (i % 16 > i // 16 % 16), 1)
    lost("padding", lambda i, sample: -1e4 * (i // 16 > 3 + 5 * sample))
    lost("offset", lambda i, sample: 500, 1)
    lost("table", lambda i, sample: 1000 * math.cos(i * i * i))
    lost("spikes", lambda i, sample: 3000 * (2 + math.cos(i + sample)) * (i % 23 == sample), 1)
    layer("sound", b"sound", *pair(waves()))
    layer("dead", b"dead", *pair(waves(lambda i: 1e-20 if i % 16 < 3 else 0.9), 0.9))
    mask = (lambda i, sample: -1e4 * (i % 16 > i // 16 % 16))
    layer("kept", b"kept", shifted(mask), shifted(mask, quantized(waves(), 1)))


def shared():
    layer("fn_1", b"large", *pair(waves(lambda i: 20), 20))
    layer("fn_2", b"small", *pair(waves(), 20))
    layer("fn_3", b"coarse", *pair(waves(), 21))


def nchw():
    layer("fn_1", b"conv", *pair(waves(lambda i: 500 if i // 64 == 5 else 1, (1, 8, 8, 8)), 500))


def names():
    name = b"</script><!--<img src=x onerror=alert(1)>\"&\x1b[2J\n\xff/../\xc3\xa9"
    layer("a <b> $(c)", name, *pair(waves()))


def faults():
    sound = pair(waves())
    for name in ("sound", "truncated", "blank", "corrupt", "foreign", "unnamed"):
        layer(name, name.encode(), *sound)
    with open("sound/quantized_tensor_data.pb", "rb") as file:
        data = file.read()
    damaged = bytearray(zlib.decompress(data))
    damaged[100] ^= 1
    write("truncated/quantized_tensor_data.pb", data[:-200])
    write("blank/quantized_tensor_data.pb", b"")
    write("corrupt/quantized_tensor_data.pb", zlib.compress(damaged))
    write("foreign/quantized_tensor_data.pb", b"some text")
    write("unnamed/quant_unit.pb", b"\x12\x7fcut")
    layer("unpaired", b"unpaired", sound[0])
    layer("no_records", b"no_records", [], sound[1])
    layer("idle", b"idle", [], [])
    layer("shorter", b"shorter", sound[0], sound[1][:1])
    layer("reshaped", b"reshaped", vector(1, 2), vector(1, 2, 3))


def probes():
    runs = {
        "a": [("repeated", 1), ("repeated", 2), ("split", 3), ("split", 4), ("removed", 5),
              ("wrong", 10), ("after", 10), ("moved", 1, 2)],
        "b": [("repeated", 1), ("added", 0), ("repeated", 2), ("split", 4), ("wrong", 9),
              ("after", 5), ("moved", 1, 2, 3)],
    }
    for run, ops in runs.items():
        for position, (location, *values) in enumerate(ops):
            layer(f"{run}/{position:04}_op", location.encode(), vector(*values))


scene, directory = sys.argv[1:]
shutil.rmtree(directory, ignore_errors=True)
os.makedirs(directory)
os.chdir(directory)
globals()[scene]()
