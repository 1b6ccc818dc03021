"""wide_join.py N prints a model that joins N layers, and feeds them to one more."""
import sys

count = int(sys.argv[1])
ROW, MATRIX, JOINED = "tensor<1x2xf32>", "tensor<2x2xf32>", f"tensor<{count}x2xf32>"
print(f"func.func @main(%x: {ROW}) -> {JOINED} {{")
for i in range(count):
    print(f"%w{i} = arith.constant dense<[[{1 + i / count}, 0.5], [0.25, -1.0]]> : {MATRIX}")
    print(f'%y{i} = "tf.MatMul"(%x, %w{i}) : ({ROW}, {MATRIX}) -> {ROW}')
parts = "".join(f"%y{i}, " for i in range(count))
print("%axis = arith.constant dense<0> : tensor<i32>")
print(f'%all = "tf.ConcatV2"({parts}%axis) : ({(ROW + ", ") * count}tensor<i32>) -> {JOINED}')
print(f'%z = "tf.MatMul"(%all, %w0) : ({JOINED}, {MATRIX}) -> {JOINED}')
print(f"return %z : {JOINED}\n}}")
