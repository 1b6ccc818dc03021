"""Sends mutants of the lit tests' modules through quant-opt's passes and through quant-run.

A tool may refuse a mutant, but may not die by a signal or hang. Nor may a pass make invalid IR of
one that runs; one that only verifies can still be nonsense, as TF's ops are checked leniently.
Each fault leaves a file in DIR whose first line is the command. The tools must be in PATH.
"""
import argparse
import collections
import pathlib
import random
import re
import subprocess
import sys
import time

import corpus
import mutations

MUTANTS_PER_ROUND = 48
RUNS_PER_ROUND = 8
CPU_SECONDS = 20
SPLIT = ["quant-opt", "-split-input-file", "-mlir-disable-threading"]
RUN = ["quant-run", "-", "--random-inputs", "--log-dir=log", "--threads=1",
       "--max-tensor-bytes=1000000", "--max-loop-iterations=1000"]


class Fuzzer:
    def __init__(self, folder):
        self.folder = folder
        self.known = set()
        self.counts = collections.Counter()
        reference = self.call(["quant-opt", "--pass-reference"], "").stdout
        self.passes = re.findall(r"(?m)^#+ `(-[\w-]+)`", reference) + ["-canonicalize"]

    def call(self, command, text):
        # A limit on processor time tells a hang from a busy machine.
        limited = ["prlimit", f"--cpu={CPU_SECONDS}", "--core=0", *command]
        return subprocess.run(limited, input=text, capture_output=True, cwd=self.folder,
                              encoding="utf-8", errors="replace")

    def report(self, command, module, fault):
        self.counts["faults"] += 1
        path = self.folder / f"fault-{self.counts['faults']}.mlir"
        notes = "".join(f"// {line}\n" for line in [" ".join(command), *fault.splitlines()[:40]])
        path.write_text(notes + module, encoding="utf-8")
        print(f"{path}: {' '.join(command)}: {fault.splitlines()[:2]}", flush=True)

    def fault_of(self, command, text):
        """What is wrong with running `command`, if anything, and what it printed."""
        result = self.call(command, text)
        if result.returncode not in (0, 1):
            return f"exit status {result.returncode}\n{result.stderr[-6000:]}", ""
        if "-verify-each=false" in command:
            # The rules in a pass's report would pass for markers.
            check = self.call(SPLIT, re.sub(r"(?m)^// (?!-----$).*", "", result.stdout))
            if check.returncode:
                return f"invalid IR\n{check.stderr}", ""
        return None, result.stdout

    def send(self, command, modules):
        """Returns the modules that came out. After a fault, halves the batch to find its cause."""
        fault, output = self.fault_of(command, corpus.MARKER.join(modules))
        if fault and kind_of(command, fault) in self.known:
            return []
        if fault and len(modules) == 1:
            if not fault.startswith("invalid IR") or self.executes(modules[0]):
                self.known.add(kind_of(command, fault))
                self.report(command, modules[0], fault)
        elif fault:
            half, known = len(modules) // 2, self.counts["faults"]
            self.send(command, modules[:half])
            if self.counts["faults"] == known:
                self.send(command, modules[half:])
        return [part for part in output.split(corpus.MARKER) if part.strip()]

    def executes(self, module):
        return any(self.call(command, module).returncode == 0 for command in runs_of(module))

    def valid(self, modules):
        return list(dict.fromkeys(self.send(SPLIT + ["-mlir-print-op-generic"], modules)))

    def passes_of(self, path):
        """The lists of passes that a test runs, as far as they need no file."""
        text = re.sub(r"\\\n// RUN:", "", path.read_text(encoding="utf-8", errors="replace"))
        commands = (re.findall(r"""(?<= )-?(-[\w-]+)(?:=('[^']*'|"[^"]*"|\S+))?""", command)
                    for command in re.findall(r"quant-opt( [^|\n]*)", text))
        lists = ([name + "=" + options.strip("'\"") if options and "%" not in options else name
                  for name, options in flags if name in self.passes] for flags in commands)
        return [flags for flags in lists if flags]

    def round(self, number, paths, other_passes):
        rng = random.Random(number)
        path = rng.choice(paths)
        seeds = self.valid(corpus.modules_of(path))
        if not seeds:
            return
        mutants = self.valid([mutations.mutate(rng, one_function(rng, rng.choice(seeds)))
                              for _ in range(MUTANTS_PER_ROUND)])
        if not mutants:
            return
        # A fault of the printer is not one of each pass.
        if not self.send(SPLIT + ["-verify-each=false"], mutants):
            return
        own = self.passes_of(path)
        others = [[name] for name in rng.sample(self.passes, min(other_passes, len(self.passes)))]
        for flags in rng.sample(own, min(len(own), 2)) + others:
            self.send(SPLIT + ["-verify-each=false", *flags], mutants)
            self.counts["passes"] += len(mutants)
        for mutant in mutants[:RUNS_PER_ROUND * (1 if own else 3)]:
            for command in runs_of(mutant):
                self.send(command, [mutant])
                self.counts["runs"] += 1


def runs_of(module):
    """The command that runs the first function, if there is one."""
    entries = re.findall(r'"func.func".*sym_name = "(\w+)"', module)
    return [RUN + [f"--entry={entry}"] for entry in entries[:1]]


def kind_of(command, fault):
    """Equal for faults that probably have one cause."""
    message = re.sub(r"tensor<.*|[-\d]+", "", "".join(fault.splitlines()[:2]))
    return (command[-1] if command[0] == "quant-opt" else fault), message


def one_function(rng, module):
    """`module` with one function first, and then only those that it needs."""
    head, *ops, tail = re.split(r'(?m)^(?=  [%"]|\}\))', module)
    names = {op: re.match(r'  "func.func".*sym_name = "([^"]*)"', op) for op in ops}
    functions = [op for op in ops if names[op]]
    kept = rng.sample(functions, min(len(functions), 1)) + [op for op in ops if not names[op]]
    for user in kept:
        kept += [op for op in functions if op not in kept and "@" + names[op][1] in user]
    return head + "".join(kept) + tail


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=pathlib.Path)
    parser.add_argument("paths", metavar="TEST", type=pathlib.Path, nargs="*", help="default: all")
    parser.add_argument("--seed", type=int, default=0, help="the number of the first round")
    parser.add_argument("--rounds", type=int, default=10**9, help="each mutates one test file")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="then no round starts")
    parser.add_argument("--passes", type=int, default=3, help="tried besides the test's own")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    fuzzer = Fuzzer(arguments.folder)
    paths = arguments.paths or [path for path in corpus.test_files() if "invalid" not in path.name]
    deadline = time.monotonic() + arguments.seconds
    try:
        for number in range(arguments.seed, arguments.seed + arguments.rounds):
            if time.monotonic() > deadline:
                break
            fuzzer.round(number, paths, arguments.passes)
    finally:
        counts = fuzzer.counts
        print(f"{counts['passes']} mutants through passes, {counts['runs']} through quant-run,",
              f"{counts['faults']} faults")
    return 1 if counts["faults"] else 0


sys.exit(main())
