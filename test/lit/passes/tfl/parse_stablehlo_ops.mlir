// RUN: quant-opt %s -tfl-parse-stablehlo-ops -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @dimension_numbers
// CHECK: "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 1, 3>}>
// CHECK: stablehlo.dot_general %{{.*}}, %arg2, contracting_dims = [1] x [0], precision = [HIGH, DEFAULT]
func.func @dimension_numbers(%x: tensor<4x3xf32>, %i: tensor<2x1xi32>, %w: tensor<3x5xf32>) -> tensor<2x5xf32> {
  %0 = "tfl.custom"(%x, %i) {custom_code = "stablehlo.gather", custom_option = #tfl<const_bytes : "0x64696D656E73696F6E5F6E756D6265727300010104010004010004040907050128282804736C6963655F73697A6573000201030404696E64696365735F6172655F736F727465640003491527030103330020286828062401">} : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  %1 = "tfl.custom"(%0, %w) {custom_code = "stablehlo.dot_general", custom_option = #tfl<const_bytes : "0x646F745F64696D656E73696F6E5F6E756D62657273000000010104010004040808080628282828707265636973696F6E5F636F6E666967000448494748000744454641554C5400020F0A1414024D27020102330B2828042401">} : (tensor<2x3xf32>, tensor<3x5xf32>) -> tensor<2x5xf32>
  return %1 : tensor<2x5xf32>
}

// -----

// CHECK-LABEL: @constant_and_enumerations
// CHECK: %[[C:.+]] = stablehlo.constant dense<[5.000000e-01, -2.000000e+00]>
// CHECK: stablehlo.compare LT, %arg0, %[[C]], FLOAT
func.func @constant_and_enumerations(%x: tensor<2xf32>) -> tensor<2xi1> {
  %0 = "tfl.custom"() {custom_code = "stablehlo.constant", custom_option = #tfl<const_bytes : "0x76616C7565000000020000000000003F000000C00E0E01170101010F2A022401">} : () -> tensor<2xf32>
  %1 = "tfl.custom"(%x, %0) {custom_code = "stablehlo.compare", custom_option = #tfl<const_bytes : "0x636F6D70617269736F6E5F646972656374696F6E00024C5400636F6D706172655F747970650005464C4F41540002152F0201020C1E1414042401">} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return %1 : tensor<2xi1>
}

// -----

// CHECK-LABEL: @other_custom_ops_stay
// CHECK: "tfl.custom"(%arg0) <{custom_code = "Mine", custom_option = #tfl<const_bytes : "0xFF00">}>
func.func @other_custom_ops_stay(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tfl.custom"(%x) {custom_code = "Mine", custom_option = #tfl<const_bytes : "0xff00">} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @offset_leads_outside(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{cannot read 'custom_option': it is no valid FlexBuffer}}
  %0 = "tfl.custom"(%x) {custom_code = "stablehlo.abs", custom_option = #tfl<const_bytes : "0x000001007F2401">} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @list_for_a_map(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{its FlexBuffer is no map}}
  %0 = "tfl.custom"(%x) {custom_code = "stablehlo.abs", custom_option = #tfl<const_bytes : "0x010104022801">} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @string_for_a_number(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{carries "x" as 'dimension', which does not suit 'stablehlo.concatenate'}}
  %0 = "tfl.custom"(%x) {custom_code = "stablehlo.concatenate", custom_option = #tfl<const_bytes : "0x64696D656E73696F6E00017800010E0101010714022401">} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @unknown_op(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{carries 'stablehlo.nothing', which StableHLO does not have}}
  %0 = "tfl.custom"(%x) {custom_code = "stablehlo.nothing", custom_option = #tfl<const_bytes : "0x">} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// expected-error @+1 {{const_bytes needs "0x" and two hexadecimal digits for each byte}}
module attributes {tfl.odd = #tfl<const_bytes : "0x123">} {}
