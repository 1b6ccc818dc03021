"""The modules of the lit tests, which are the seeds of all fuzzing."""
import pathlib

ROOT = pathlib.Path(__file__).resolve().parents[2]
LIT = ROOT / "test" / "lit"
MARKER = "// -----\n"


def test_files():
    return sorted(LIT.rglob("*.mlir"))


def modules_of(path):
    """The parts of a test file, without their comments."""
    parts = [""]
    for line in path.read_text(encoding="utf-8", errors="replace").splitlines(keepends=True):
        if line.startswith(("// -----", "//--- ")):
            parts.append("")
        elif line.strip() and not line.lstrip().startswith("//"):
            parts[-1] += line
    return [part for part in parts if part]
