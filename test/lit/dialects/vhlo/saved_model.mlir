// What other dialects say about a function passes through an artifact.
// RUN: quant-opt %s -o %t
// RUN: quant-opt %s -stablehlo-serialize -emit-bytecode | quant-opt -stablehlo-deserialize | diff - %t

module attributes {tf_saved_model.semantics} {
  func.func @main(%x: tensor<f32> {tf_saved_model.index_path = ["x"]})
      -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["serving_default"]} {
    return %x : tensor<f32>
  }
}
