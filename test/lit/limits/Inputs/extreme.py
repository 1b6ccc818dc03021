"""extreme.py KIND COUNT prints a small module that stands for something huge or deep."""
import sys

T = "tensor<1x2xf32>"
kind, count = sys.argv[1], int(sys.argv[2])


def aliases(first, step, use):
    lines = [f"{first[0]}a0 = {first[1:]}"]
    lines += [f"{first[0]}a{i + 1} = " + step.replace("@", f"{first[0]}a{i}") for i in range(count)]
    return "\n".join([*lines, use.replace("@", f"{first[0]}a{count}")])


def calls(times, call):
    def function(i):
        body = "".join(f"%{k + 1} = {call.format(k, i + 1)} : ({T}) -> {T}\n" for k in range(times))
        name = f"private @f{i}" if i else "@main"
        return f"func.func {name}(%0: {T}) -> {T} {{\n{body}return %{times} : {T}\n}}\n"
    return "".join(map(function, range(count))) + f"""
func.func private @f{count}(%x: {T}) -> {T} {{
  %w = "tf.Const"() {{value = dense<0.5> : tensor<2x2xf32>}} : () -> tensor<2x2xf32>
  %y = "tf.MatMul"(%x, %w) : ({T}, tensor<2x2xf32>) -> {T}
  return %y : {T}
}}"""


print({
    "attribute-chain": lambda: aliases("#[]", "[@]", "module attributes {a.b = @} {}"),
    "location-chain": lambda: aliases('#loc("a")', 'loc("b"(@))', "module {} loc(@)"),
    "attribute-tree": lambda: aliases("#[]", "[@, @]", "module attributes {a.b = @} {}"),
    "type-tree": lambda: aliases("!f32", "tuple<@, @>", "module attributes {a.b = @} {}"),
    "negations": lambda: f"module attributes {{a.b = affine_map<(i) -> ({'- ' * count}i)>}} {{}}",
    "modules": lambda: "module {" * count + "}" * count,
    "call-chain": lambda: calls(1, "call @f{1}(%{0})"),
    "tf-call-chain": lambda: calls(1, '"tf.PartitionedCall"(%{0}) {{f = @f{1}}}'),
    "call-tree": lambda: calls(2, "call @f{1}(%{0})"),
}[kind]())
