"""Usage: graphs.py graph|model|checkpoint ...   Writes TensorFlow's files for tests.

    graph FILE [--binary]       A GraphDef from the short form below, to standard output.
    model FILE FOLDER           A SavedModel. The lines after "signatures:" are the text proto of
                                the rest of its graph.
    checkpoint FOLDER SHARDS NAME=VALUES[@START,LENGTH/TOTAL]...   Vectors of floats, or slices.

A line of the short form is a node, `name = Op(inputs) attr=value ...`, or starts a function,
`def name(arg:FLOAT) -> result:FLOAT=source ...`, whose nodes are indented. A value is a type, an
integer, a "string", a @function, a <shape>, a list of those, or a vector such as FLOAT{1,2}; with a
! before the brace it is a scalar.
"""
import pathlib
import re
import struct
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[3]


def shape(sizes):
    return "{ " + " ".join(f"dim {{ size: {size} }}" for size in sizes) + " }"


def field(text):
    if match := re.fullmatch(r"(\w+)(!?)\{(.*)\}", text):
        kind, values = match[1], match[3].split(",")
        name = {"FLOAT": "float", "STRING": "string", "BOOL": "bool"}.get(kind, "int")
        listed = " ".join(f"{name}_val: {value}" for value in values)
        sizes = shape([] if match[2] else [len(values)])
        return f"tensor {{ dtype: DT_{kind} tensor_shape {sizes} {listed} }}"
    if text[0] == "[":
        return "list { " + " ".join(field(item) for item in text[1:-1].split(",") if item) + " }"
    if text[0] == "<":
        return "shape " + shape(filter(None, text[1:-1].split("x")))
    if text[0] == "@":
        return f'func {{ name: "{text[1:]}" }}'
    if text in ("true", "false"):
        return f"b: {text}"
    if text[0] == '"':
        return f"s: {text}"
    return f"type: DT_{text}" if text.isupper() else f"i: {text}"


def node(line):
    name, op, inputs, attrs = re.fullmatch(r"\s*(\S+) = (\w+)\((.*?)\)(.*)", line).groups()
    parts = [f'name: "{name}" op: "{op}"', *(f'input: "{i}"' for i in inputs.split(", ") if i)]
    for key, value in (attr.split("=", 1) for attr in attrs.split()):
        parts.append(f'attr {{ key: "{key}" value {{ {field(value)} }} }}')
        if op == "Const" and key == "value":
            kind = re.match("[A-Z0-9]+", value)[0]
            parts.append(f'attr {{ key: "dtype" value {{ {field(kind)} }} }}')
    return "{ " + " ".join(parts) + " }"


def function(line):
    name, inputs, results = re.fullmatch(r"def (\w+)\((.*)\) ->(.*)", line).groups()
    parts, returns = [f'name: "{name}"'], []
    for arg, kind in re.findall(r"(\w+):(\w+)", inputs):
        parts.append(f'input_arg {{ name: "{arg}" type: DT_{kind} }}')
    for result, kind, source in re.findall(r"(\w+):(\w+)=(\S+)", results):
        parts.append(f'output_arg {{ name: "{result}" type: DT_{kind} }}')
        returns.append(f'ret {{ key: "{result}" value: "{source}" }}')
    return ["signature { " + " ".join(parts) + " }", *returns]


def graph(text):
    nodes, functions = [], []
    for line in filter(str.strip, text.splitlines()):
        if line.startswith("def "):
            functions.append(function(line))
        elif line.startswith(" "):
            functions[-1].append("node_def " + node(line))
        else:
            nodes.append("node " + node(line))
    library = "".join("function {\n" + "\n".join(lines) + "\n}\n" for lines in functions)
    return "\n".join(nodes) + f"\nlibrary {{\n{library}}}\nversions {{ producer: 1000 }}\n"


def model(text):
    nodes, rest = text.split("signatures:\n")
    body = f"graph_def {{\n{graph(nodes)}}}\n{rest}"
    return f"saved_model_schema_version: 1\nmeta_graphs {{\n{body}}}\n"


def binary(message, text):
    command = ["protoc-c", f"--encode=qo.{message}", "lib/formats/proto/saved_model.proto"]
    return subprocess.run(command, cwd=ROOT, input=text.encode(), stdout=subprocess.PIPE,
                          check=True).stdout


def checksum(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def nested(tag, body):
    return bytes([tag]) + varint(len(body)) + body


def block(rows):
    return b"".join(b"\0" + varint(len(key)) + varint(len(value)) + key + value
                    for key, value in sorted(rows.items())) + struct.pack("<II", 0, 1)


def table(rows):
    def sealed(body):
        return body + b"\0" + checksum(body + b"\0")

    data = block(rows)
    index = block({b"\xff": b"\0" + varint(len(data))})
    footer = b"\0\0" + varint(len(sealed(data))) + varint(len(index))
    magic = bytes.fromhex("57fb808b247547db")
    return sealed(data) + sealed(index) + footer.ljust(40, b"\0") + magic


def checkpoint(shard_count, tensors):
    """The rows of the index, and the shards, which take the tensors in turn."""
    def floats(count):
        return b"\x08\x01" + nested(0x12, nested(0x12, b"\x08" + varint(count)))

    rows, shards = {b"": b"\x08" + varint(shard_count)}, [b""] * shard_count
    for number, text in enumerate(tensors):
        name, values, *part = re.split("[=@]", text)
        key, shard = name.encode(), number % shard_count
        data = b"".join(struct.pack("<f", float(value)) for value in values.split(","))
        if part:
            start, length, total = map(int, re.split("[,/]", part[0]))
            extent = nested(0x0A, b"\x08" + varint(start) + b"\x10" + varint(length))
            rows[key] = rows.get(key, floats(total)) + nested(0x3A, extent)
            key = b"\0" + key + b"\0\1\1\1" + bytes([128 + start, 128 + length])
        rows[key] = (floats(len(data) // 4) + b"\x18" + varint(shard) + b"\x20"
                     + varint(len(shards[shard])) + b"\x28" + varint(len(data)) + b"\x35"
                     + checksum(data))
        shards[shard] += data
    return rows, shards


def main(job, path, *rest):
    path = pathlib.Path(path)
    if job == "graph":
        text = graph(path.read_text())
        sys.stdout.buffer.write(binary("GraphDef", text) if rest else text.encode())
    elif job == "model":
        pathlib.Path(rest[0]).mkdir(exist_ok=True)
        text = model(path.read_text())
        pathlib.Path(rest[0], "saved_model.pb").write_bytes(binary("SavedModel", text))
        pathlib.Path(rest[0] + ".txt").write_text(text)
    else:
        rows, shards = checkpoint(int(rest[0]), rest[1:])
        (path / "variables").mkdir(exist_ok=True)
        (path / "variables/variables.index").write_bytes(table(rows))
        for number, data in enumerate(shards):
            (path / f"variables/variables.data-{number:05}-of-{len(shards):05}").write_bytes(data)


if __name__ == "__main__":
    main(*sys.argv[1:])
