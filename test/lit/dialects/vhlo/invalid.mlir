// RUN: quant-opt %s -stablehlo-deserialize -split-input-file -verify-diagnostics

// expected-error @+1 {{expected a VHLO type, but found f32}}
func.func private @plain_element(!vhlo.tensor_v1<2xf32>)

// -----

// expected-error @+1 {{invalid vhlo.tensor_v1}}
func.func private @token_element(!vhlo.tensor_v1<2x!vhlo.token_v1>)

// -----

// expected-error @+1 {{invalid vhlo.quant_v1}}
func.func private @zero_scale(!vhlo.quant_v1<!vhlo.i8_v1:!vhlo.f32_v1, 0.0:0, -128:127, 1>)

// -----

// expected-error @+1 {{this enumeration has no case 'LOW'}}
module attributes {test.a = #vhlo<precision_v1 LOW>} {}

// -----

// expected-error @+1 {{type i7 is not part of StableHLO}}
module attributes {test.a = #vhlo.integer_v1<1 : i7>} {}

// -----

// expected-error @+1 {{expected a VHLO attribute, but found 1 : i64}}
module attributes {test.a = #vhlo.array_v1<[1]>} {}

// -----

vhlo.func_v1 @verified_as_stablehlo(%x: !vhlo.tensor_v1<2x3x!vhlo.f32_v1>) -> () {
  // expected-error @+2 {{'stablehlo.transpose' op}}
  // expected-error @below {{-stablehlo-deserialize made invalid IR}}
  %y = "vhlo.transpose_v1"(%x) <{permutation = #vhlo.tensor_v1<dense<[1, 1]> : tensor<2xi64>>}>
      : (!vhlo.tensor_v1<2x3x!vhlo.f32_v1>) -> !vhlo.tensor_v1<3x2x!vhlo.f32_v1>
  "vhlo.return_v1"() : () -> ()
} {arg_attrs = #vhlo.array_v1<[]>, res_attrs = #vhlo.array_v1<[]>, sym_visibility = #vhlo.string_v1<"">}
