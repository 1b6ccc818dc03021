"""seeds.py DIR writes the seeds of each fuzz target into DIR/TARGET. The tools must be in PATH."""
import hashlib
import io
import pathlib
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
import zlib

import corpus

sys.path.append(str(corpus.LIT / "Inputs"))
import graphs  # noqa: E402

NEXT_FILE = b"\n--next file--\n"
EVERY_PROTO_FORM = rb"""# a comment
dtype: DT_FLOAT; tensor_shape < dim [{size: 0x10}, {size: -1}] >, float_val: [1e3f, -inf, .5]
tensor_content: "\000\x7f\n" 'joined'
"""


def syntax():
    for path in corpus.test_files():
        for module in corpus.modules_of(path):
            # Small seeds run faster, so a plain list of functions is cut up.
            functions = re.split(r"(?m)^(?=func\.func)", module)
            yield from (text.encode() for text in (functions if not functions[0] else [module]))


def vhlo():
    yield from (path.read_bytes() for path in sorted(corpus.LIT.rglob("*.mlirbc")))
    for path in sorted(corpus.LIT.glob("dialects/stablehlo/r*.mlir")):
        for module in corpus.modules_of(path):
            portable = re.sub(r"(?m)^ *check\..*\n", "", module).encode()
            for target in ("minimum", "current"):
                command = ["quant-opt", f"-stablehlo-serialize=target={target}", "-emit-bytecode"]
                yield subprocess.run(command, input=portable, capture_output=True).stdout


def npy():
    for descr in ("<f2", ">f4", "<f8", "|b1", "|i1", ">u2", "<i4", "<u8"):
        for version, shape, count in ((1, (2, 3), 6), (2, (), 1), (3, (2, 0, 1), 0)):
            header = repr({"descr": descr, "fortran_order": descr[0] == ">", "shape": shape})
            length = struct.pack("<H" if version == 1 else "<I", len(header))
            yield (b"\x93NUMPY" + bytes([version, 0]) + length + header.encode()
                   + b"\1" * count * int(descr[2]))


def npz():
    arrays = list(npy())
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        for first in range(0, len(arrays), 3):
            file = io.BytesIO()
            with zipfile.ZipFile(file, "w") as archive:
                for i, array in enumerate(arrays[first:first + 3]):
                    archive.writestr(zipfile.ZipInfo(f"arr_{i}.npy"), array, method)
            yield file.getvalue()


def dump():
    """Whole files, and the body of the first record of each."""
    with tempfile.TemporaryDirectory() as folder:
        test = corpus.ROOT / "examples" / "digits" / "tf.mlir"
        module = subprocess.check_output([
            "quant-opt", test, "-quant-prepare-lifting",
            "-quant-lift-quantizable-spots-as-functions",
            "-quant-add-dump-tensor-op=debugger_type=float_per_layer"])
        subprocess.run(["quant-run", "-", "--random-inputs", f"--log-dir={folder}"], input=module,
                       stdout=subprocess.DEVNULL, check=True)
        for path in sorted(pathlib.Path(folder).rglob("*_data.pb")):
            records = zlib.decompress(path.read_bytes())
            yield from (path.read_bytes(), zlib.compress(records * 2), records[12:-4])


def proto():
    yield EVERY_PROTO_FORM
    yield from (path.read_bytes() for path in sorted(corpus.ROOT.glob("test/**/*.pbtxt")))
    for path in corpus.test_files():
        yield from re.findall(rb'_quantization_method = "([^"]*)"', path.read_bytes())


def parts_named(ending):
    """The files within the tests of TensorFlow's formats."""
    for folder in ("graph_def", "saved_model"):
        for path in sorted(corpus.LIT.glob(f"dialects/{folder}/*.test")):
            parts = re.split(r"(?m)^//--- (.*)\n", path.read_text())
            files = zip(parts[1::2], parts[2::2])
            yield from (text for name, text in files if name.endswith(ending))


def graph():
    for text in map(graphs.graph, parts_named(".graph")):
        yield from (text.encode(), graphs.binary("GraphDef", text))


def saved_model():
    rows, (shard,) = graphs.checkpoint(1, ["total=1,2", "w=2,3"])
    for text in map(graphs.model, parts_named(".model")):
        with_state = text.replace("serving_default", "x").replace('"count"', '"serving_default"')
        for variant in (text, with_state):
            yield NEXT_FILE.join([graphs.binary("SavedModel", variant), graphs.table(rows), shard])


def checkpoint():
    for tensors in (["a=1", "w=2,3"], ["w=2@0,1/2", "w=3@1,1/2"]):
        rows, (shard,) = graphs.checkpoint(1, tensors)
        yield from (index + NEXT_FILE + shard for index in (graphs.table(rows), graphs.block(rows)))


def debug_info():
    for text in parts_named(("traces.txt", "ids.txt")):
        yield from (text.encode(), graphs.binary("GraphDebugInfo", text))


def tflite():
    """A file for each function that stands alone, and one for each module."""
    for path in sorted(corpus.LIT.glob("dialects/tfl/*.mlir")):
        for module in corpus.modules_of(path):
            plain = re.sub(r"(?m)^ *check\..*\n", "", module)
            aliases, *functions = re.split(r"(?m)^(?=func\.func)", plain)
            for text in [aliases + function for function in functions] + [plain]:
                command = ["quant-opt", "--emit=tflite"]
                yield subprocess.run(command, input=text.encode(), capture_output=True).stdout


for target in (syntax, vhlo, npy, npz, dump, proto, graph, saved_model, checkpoint, debug_info,
               tflite):
    folder = pathlib.Path(sys.argv[1], target.__name__)
    folder.mkdir(parents=True, exist_ok=True)
    for seed in filter(None, target()):
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
