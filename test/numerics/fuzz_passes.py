"""Fuzzes each pipeline that a lit test runs on itself, with that test as the seed.

Prints each failure with its reproducer, and exits with 1 if there was one.
"""
import argparse
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# As far as the first pipe or redirection outside of quotes.
COMMAND = re.compile(r"""// RUN: [a-z-]*quant-opt ((?:[^|>&'"\n]|'[^'\n]*'|"[^"\n]*")*)""")
# Flags that only say what to print, or what to expect.
IDLE_FLAG = re.compile(r"-+(split-input-file|verify-|mlir-|explain|numerics-|trace-|emit|o$|o=)")
# TensorFlow's types are known to change the values of a FakeQuant op.
UNSOUND = "exact=false"


def pipelines(test):
    text = re.sub(r"\\\n// RUN:", "", test.read_text(errors="replace"))
    found = []
    for command in COMMAND.findall(text):
        words = shlex.split(command)
        flags = [word for word in words if word.startswith("-") and not IDLE_FLAG.match(word)]
        if "%s" in words and flags and "%" not in "".join(flags) and flags not in found:
            found.append(flags)
    return found


def seeds(test):
    chunks = test.read_text(errors="replace").split("\n// -----")
    return [chunk for chunk in chunks if "expected-error" not in chunk]


def fuzz(args, number, test, flags):
    """Whether the pipeline held. None if it refuses the seed itself, or takes too long."""
    seed_file, reproducer = (args.folder / f"{number}_{kind}.mlir" for kind in ("seed", "failure"))
    seed_file.write_text("\n// -----".join(seeds(test)))
    command = ["quant-opt", str(seed_file), "--split-input-file", *flags, "-o", "/dev/null"]
    if subprocess.run(command, capture_output=True, cwd=args.folder).returncode:
        return None
    command += [f"--fuzz-pass={args.count}" if args.count else "--verify-numerics",
                f"--numerics-seed={args.seed}", f"--numerics-reproducer={reproducer}"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                              cwd=args.folder, timeout=args.timeout)
    except subprocess.TimeoutExpired:
        print(f"TOO SLOW: {test}\n{shlex.join(command)}", file=sys.stderr, flush=True)
        return None
    if done.returncode:
        print(f"FAILED: {test}\n{shlex.join(command)}\n{done.stderr}", file=sys.stderr, flush=True)
    return done.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the seeds and the reproducers")
    parser.add_argument("tests", type=Path, nargs="+", help="lit tests, or folders of them")
    parser.add_argument("--count", type=int, default=200,
                        help="of mutants for each seed; 0 only verifies the seeds")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--timeout", type=float, help="seconds after which a pipeline is skipped")
    args = parser.parse_args()
    args.folder = args.folder.resolve()
    args.folder.mkdir(parents=True, exist_ok=True)

    tests = [test for path in args.tests
             for test in (sorted(path.rglob("*.mlir")) if path.is_dir() else [path])]
    runs = [(test, flags) for test in tests for flags in pipelines(test)
            if UNSOUND not in "".join(flags)]
    with ThreadPoolExecutor(args.jobs) as pool:
        held = list(pool.map(lambda run: fuzz(args, run[0], *run[1]), enumerate(runs)))
    print(f"{held.count(True)} pipelines held, {held.count(False)} failed, "
          f"{held.count(None)} skipped")
    return 1 if False in held else 0


if __name__ == "__main__":
    sys.exit(main())
