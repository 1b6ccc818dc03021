"""Gives awkward paths to a pass in each way that options reach it."""
import os
import subprocess
import sys

PATHS = ["a,b", "a}b", "a{b", "}{", "a b", "it's", "a=b", "(a", "a\\b", "{a}", "a, b}"]
PIPELINES = ["-echo=%s", "-pass-on=depth=2 %s"]


def run(*flags):
    command = ["quant-opt", sys.argv[1], os.devnull, "-o", os.devnull, *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=True,
                            env={**os.environ, "HOME": "/home/a,b"})
    return result.stdout.splitlines(), result.stderr


def check(cases):
    expected = [line for _, line in cases]
    for form in PIPELINES:
        assert run(*(form % options for options, _ in cases))[0] == expected, form
    passes = ",".join("pass-on{%s}" % options for options, _ in cases)
    lines, dump = run("-pass-pipeline=builtin.module(%s)" % passes, "-dump-pass-pipeline")
    assert lines == expected, lines
    assert run("-pass-pipeline", dump[dump.index("builtin.module"):].strip())[0] == expected, dump


check([(f'path="{p}" paths="{p}"', f"<{p}>: <{p}>") for p in PATHS]
      + [(f'paths="{p}",x,"{p}"', f"<>: <{p}> <x> <{p}>") for p in PATHS]
      + [("paths=a,b", "<>: <a> <b>"), ("paths={a,b c}", "<>: <a> <b c>"),
         ("path=it's paths=it's", "<it's>: <it's>"), ("""path='a"b'""", '<a"b>:'),
         ("path=~/x paths=~/y,a~/z,'~/w'", "</home/a,b/x>: </home/a,b/y> <a~/z> </home/a,b/w>")])
