// What came after StableHLO 0.9.0.
func.func @main(%x: tensor<4xf32>, %buffer: memref<2xf8E4M3>, %narrow: tensor<2xi2>) -> tensor<4xf32> {
  %tanh = stablehlo.tanh %x {result_accuracy = #stablehlo.result_accuracy<
      atol = 1.0e-5, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
  %dot = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0], algorithm = <
      lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32,
      lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1,
      allow_imprecise_accumulation = false> : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
  stablehlo.custom_call @ffi() {api_version = 4 : i32, backend_config = {level = 3 : i32}} : () -> ()
  %future = "stablehlo.async_start"(%x) ({
  ^bb0(%part: tensor<4xf32>):
    %shared = "stablehlo.collective_broadcast"(%part) {replica_groups = #stablehlo.replica_group_mesh_axes<
        mesh = #stablehlo.mesh<axes=[<name = "x", size = 4>], device_ids=dense<[0, 1, 3, 2]> : tensor<4xi64>>,
        axes = [#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>]>} : (tensor<4xf32>) -> tensor<4xf32>
    stablehlo.return %shared : tensor<4xf32>
  }) : (tensor<4xf32>) -> !stablehlo.future<tensor<4xf32>>
  %done = "stablehlo.async_done"(%future) : (!stablehlo.future<tensor<4xf32>>) -> tensor<4xf32>
  %y = "stablehlo.composite"(%done) ({ stablehlo.return })
      {name = "test.same", decomposition = @same, version = 2 : i32} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func private @same(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}
