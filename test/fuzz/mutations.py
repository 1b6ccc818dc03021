"""Small edits to a module in MLIR's generic form. Many leave it valid, but unusual."""
import re

TENSOR = r"tensor<(?:[\d?*]+x)*(?:[^<>]|<[^<>]*>)+>"
SIZE = r"(?<=[<x])[\d?]+(?=x)"
NUMBER = r"(?<![\w.%#@^])-?\d+(?![\w.])"
FLOAT = r"-?\d+\.\d+(?:[eE][-+]?\d+)?"
VALUE = r"%\w+(?:#\d+)?"
OP = r'"\w+\.[\w.]+"(?=\()'
STRING = r'(?<== )"[^"]*"'
ATTRIBUTE = r'[\w.]+ = (?:"[^"]*"|\[[^][]*\]|[^,{}<>[\]"]|<[^<>]*>)+'
LIST = r"(?<=\[)[^][()]*(?=\])|(?<=array<i64): [^>]*"
ELEMENT = r"(?<=[<x])(?:b?f\d+|u?i\d+|!tf_type\.\w+|!quant\.uniform<[^<>]*>)(?=>)"

SIZES = ["0", "1", "2", "3", "?", "?", "1099511627776", "4611686018427387904"]
NUMBERS = ["0", "1", "-1", "2", "3", "-5", "17", "2147483647", "-2147483648",
           "9223372036854775807", "-9223372036854775808"]
FLOATS = ["0.0", "-0.0", "1.0", "-1.0", "1.0e-44", "3.0e+38", "0x7FC00000", "0xFF800000"]
ELEMENTS = ["f16", "bf16", "f32", "f64", "f8E4M3FN", "i1", "i4", "i8", "ui8", "i32", "i64", "i128",
            "index", "complex<f32>", "!tf_type.qint8", "!tf_type.string",
            "!quant.uniform<i8:f32, 0.5:3>", "!quant.uniform<i8:f32:0, {0.5, 2.0}>"]


def once(pattern, choices):
    """Replaces one match with one of `choices(rng, text, old)`."""
    def mutate(rng, text):
        matches = list(re.finditer(pattern, text))
        if not matches:
            return text
        match = rng.choice(matches)
        new = rng.choice(choices(rng, text, match[0]))
        return text[:match.start()] + new + text[match.end():]
    return mutate


def everywhere(pattern, choices):
    """The same for all matches that are equal, which keeps types consistent."""
    def mutate(rng, text):
        old = rng.choice(re.findall(pattern, text) or [""])
        new = rng.choice(choices(rng, text, old)) if old else ""
        return re.sub(pattern, lambda match: new if match[0] == old else match[0], text)
    return mutate


def one_of(values):
    return lambda rng, text, old: values


def another(pattern):
    return lambda rng, text, old: re.findall(pattern, text)


def other_tensors(rng, text, old):
    shape, element = re.match(r"tensor<((?:[\d?*]+x)*)(.*)>", old, re.S).groups()
    shapes = ["", "*x", "1x" + shape, shape + "1x", shape.partition("x")[2], "1x" * 40 + shape,
              re.sub(r"\d+", "?", shape)]
    return [f"tensor<{rng.choice(shapes)}{element}>", f"tensor<{shape}{rng.choice(ELEMENTS)}>",
            once(SIZE, one_of(SIZES))(rng, old), rng.choice(re.findall(TENSOR, text))]


def other_lists(rng, text, old):
    return ["", old.rpartition(",")[0], old + "," + old.lstrip(":"), old + ", 1" * 40]


def splat_constants(rng, text):
    """Splats suit any shape, so that a size can change everywhere."""
    text = re.sub(r"dense<\[+([^],]+)[^>]*>", r"dense<\1>", text)
    return everywhere(SIZE, one_of(SIZES))(rng, text)


def drop_attribute(rng, text):
    return once(f"{ATTRIBUTE}, |, {ATTRIBUTE}|(?<={{){ATTRIBUTE}(?=}})", one_of([""]))(rng, text)


def drop_body(rng, text):
    return once(r"(?s)(?<=\}> \(\{\n)  (?:\^|  ).*?\n(?=  \}\))", one_of([""]))(rng, text)


def repeat_line(rng, text):
    def copies(rng, text, old):
        return [old + re.sub(r"^( *)%", r"\1%again", old), ""]
    return once(r'(?m)^ *(?:%\S+ = )?".*[^{]\n', copies)(rng, text)


MUTATIONS = [
    once(TENSOR, other_tensors), everywhere(TENSOR, other_tensors),
    everywhere(TENSOR, other_tensors), everywhere(ELEMENT, one_of(ELEMENTS)), splat_constants,
    once(NUMBER, one_of(NUMBERS)), once(NUMBER, one_of(NUMBERS)), once(FLOAT, one_of(FLOATS)),
    once(VALUE, another(VALUE)), once(OP, another(OP)), once(r"@\w+", another(r"@\w+")),
    once(STRING, another(STRING)), once(STRING, one_of(['""', "1", "[]", "unit"])),
    once(LIST, other_lists), drop_attribute, drop_body, repeat_line,
]


def mutate(rng, text):
    for _ in range(rng.choice([1, 1, 2, 3])):
        text = rng.choice(MUTATIONS)(rng, text)
    # MLIR takes an empty name, but cannot print it.
    return text.replace('name = ""', 'name = "unnamed"')
