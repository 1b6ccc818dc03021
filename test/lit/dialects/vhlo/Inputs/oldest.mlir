// What StableHLO 0.9.0 had: one op for each way in which attributes differ in VHLO.
func.func @main(%x: tensor<1x8x8x2xf32> {test.name = "image"}, %w: tensor<3x3x2x4xf32>,
                %m: tensor<4x4xf32>, %i: tensor<2x1xi32>, %t: !stablehlo.token) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %mask = stablehlo.constant dense<[true, false, true, true, false, false, false, false, true]> : tensor<9xi1>
  %pair = stablehlo.constant dense<(1.5, -2.0)> : tensor<2xcomplex<f32>>
  %conv = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {stride = [2, 2], reverse = [true, false]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x8x8x2xf32>, tensor<3x3x2x4xf32>) -> tensor<1x3x3x4xf32>
  %pool = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %max = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %max : tensor<f32>
  }) {window_dimensions = array<i64: 1, 2, 2, 1>} : (tensor<1x8x8x2xf32>, tensor<f32>) -> tensor<1x7x7x2xf32>
  %dot = stablehlo.dot_general %m, %m, contracting_dims = [1] x [0], precision = [HIGH, DEFAULT]
      : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  %rows = "stablehlo.gather"(%m, %i) {slice_sizes = array<i64: 1, 4>, dimension_numbers = #stablehlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<4x4xf32>, tensor<2x1xi32>) -> tensor<2x4xf32>
  %less = stablehlo.compare LT, %m, %dot : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xi1>
  %all = "stablehlo.all_gather"(%m) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
      channel_handle = #stablehlo.channel_handle<handle = 3, type = 0>, use_global_device_ids}
      : (tensor<4x4xf32>) -> tensor<8x4xf32>
  %sent = "stablehlo.send"(%m, %t) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>,
      is_host_transfer = true} : (tensor<4x4xf32>, !stablehlo.token) -> !stablehlo.token
  stablehlo.custom_call @log(%m) {api_version = 2 : i32, called_computations = [@helper],
      operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [], test.scale = 0.1 : f32}
      : (tensor<4x4xf32>) -> ()
  %y = call @helper(%dot) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func private @helper(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %y = stablehlo.exponential %x : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

func.func private @types(%bounded: tensor<?xbf16, #stablehlo.bounds<4>>, %nested: tuple<tensor<*xui4>, tuple<>>) {
  return
}
