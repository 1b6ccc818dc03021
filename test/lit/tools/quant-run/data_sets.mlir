// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %npy x.npy '<f4' 3,2  10 20  30 40  50 60
// RUN: %npy y.npy '<f4' 3,1,2  1 2  3 4  5 6
// RUN: %npy labels.npy '<i8' 3  0 1 0
// RUN: %npy difference.npy '<f4' 3,1,2  9 18  27 36  45 54
// DEFINE: %{two} = quant-run %s --expect=difference.npy
// DEFINE: %{one} = quant-run %s --entry=same --expect=x.npy

// A batch is cut to the argument's own, and results can be expected in either form.
// RUN: %{two} --input=x.npy --input=y.npy
// RUN: %{one} --input=x.npy
// RUN: not quant-run %s --entry=same --input=y.npy --expect=x.npy 2>&1 | grep '3 of 3 samples differ'
// RUN: %npy four.npy '<f4' 4,2  1 2  3 4  5 6  7 8
// RUN: %npy pairs.npy '<f4' 2,2,2  1 2  3 4  5 6  7 8
// RUN: quant-run %s --entry=pair --input=four.npy --expect=pairs.npy
// RUN: quant-run %s --entry=pair --input=pairs.npy --expect=four.npy
// RUN: not quant-run %s --entry=pair --input=x.npy 2>&1 | grep '3 is no multiple of its batch of 2'

// Archives go by name, and else by order.
// RUN: %npz named.npz deflated labels.npy=labels.npy y.npy=y.npy x.npy=x.npy && %{two} --input=named.npz
// RUN: %npz plain.npz stored arr_1.npy=y.npy arr_0.npy=x.npy && %{two} --input=plain.npz
// RUN: %npz other.npz stored b.npy=x.npy a.npy=y.npy && %{two} --input=other.npz
// RUN: %npz mixed.npz stored y.npy=y.npy arr_0.npy=x.npy && %{two} --input=mixed.npz
// RUN: %{two} --input=other.npz:b --input=named.npz
// RUN: quant-run %s --entry=graph --input=named.npz --expect=difference.npy
// RUN: cat named.npz | %{two} --input=-
// RUN: %npz one.npz deflated data/any.npy=x.npy __MACOSX/data/._any.npy=%s && %{one} --input=one.npz

// RUN: not %{one} --input=other.npz 2>&1 | FileCheck %s --check-prefix=WHICH
// WHICH: other.npz: holds the arrays 'b', 'a', but stands for argument 0 alone; choose one as in other.npz:b
// RUN: not %{one} --input=other.npz:c 2>&1 | grep "has no array 'c', but 'b', 'a'"
// RUN: %npz half.npz stored x.npy=x.npy labels.npy=y.npy
// RUN: not %{two} --input=half.npz 2>&1 | grep "no array for argument 1 ('y') of @main"
// RUN: %npz many.npz stored a.npy=x.npy b.npy=x.npy c.npy=x.npy
// RUN: not %{two} --input=many.npz 2>&1 | grep 'too many for the 2 arguments'
// RUN: %npz tensor.pt stored archive/data.pkl=%s && not %{one} --input=tensor.pt 2>&1 | grep torch.save
// RUN: head -c 100 named.npz > cut.npz && not %{two} --input=cut.npz 2>&1 | grep 'truncated or damaged'
// RUN: LC_ALL=C sed 's/\x48\x42/\x49\x42/' plain.npz > flipped.npz
// RUN: not %{two} --input=flipped.npz 2>&1 | grep "flipped.npz:arr_0': it is damaged"

// Only what is compressed needs a temporary file.
// RUN: env TMPDIR=%t/absent %{two} --input=plain.npz
// RUN: not env TMPDIR=%t/absent %{two} --input=named.npz 2>&1 | grep "temporary file in '.*absent'"

// The files of a folder are in natural order, with or without a batch.
// RUN: mkdir samples empty && not %{one} --input=empty 2>&1 | grep 'no .npy files'
// RUN: %npy samples/2.npy '<f8' 2  10 20 && %npy samples/10.npy '<i4' 2,2  30 40  50 60
// RUN: cp %s samples/README && cp %s samples/._2.npy
// RUN: %{one} --input=samples && %{two} --input=samples/ --input=y.npy
// RUN: not %{one} --input=samples --output=samples/2.npy 2>&1 | grep 'reads that file as the data'
// RUN: cp labels.npy samples && not %{one} --input=samples 2>&1 | grep 'samples/labels.npy: has the shape'
// RUN: mkdir unzipped && cp x.npy y.npy labels.npy unzipped && %{two} --input=unzipped

// Results cannot share a pipe.
// RUN: not quant-run %s --entry=twice --input=x.npy --output=- --output=/dev/stdout 2>&1 | grep 'two results'
// RUN: quant-run %s --entry=twice --input=x.npy --output=/dev/null --output=/dev/null

// The verifier reads the same.
// RUN: quant-opt %s -cse --verify-numerics --numerics-input=named.npz -o /dev/null
// RUN: not quant-opt %s -cse --verify-numerics --numerics-input=many.npz 2>&1 | grep 'too many'

func.func @main(%x: tensor<1x2xf32> loc("x"),
                %y: tensor<1x2xf32> {tf_saved_model.index_path = ["y"]}) -> tensor<1x2xf32> {
  %r = stablehlo.subtract %x, %y : tensor<1x2xf32>
  %unused = stablehlo.subtract %x, %y : tensor<1x2xf32>
  return %r : tensor<1x2xf32>
}

func.func @graph(%x: tensor<1x2xf32>, %y: tensor<1x2xf32>) -> tensor<1x2xf32>
    attributes {tf.entry_function = {inputs = "serving_default_x:0,y:0"}} {
  %r = stablehlo.subtract %x, %y : tensor<1x2xf32>
  return %r : tensor<1x2xf32>
}

func.func @same(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  return %x : tensor<1x2xf32>
}

func.func @twice(%x: tensor<1x2xf32>) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  return %x, %x : tensor<1x2xf32>, tensor<1x2xf32>
}

func.func @pair(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  return %x : tensor<2x2xf32>
}
