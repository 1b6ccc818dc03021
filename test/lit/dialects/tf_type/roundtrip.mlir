// RUN: quant-opt %s | quant-opt | FileCheck %s
// RUN: quant-opt %s -emit-bytecode | quant-opt | FileCheck %s

// CHECK-LABEL: @plain_types
// CHECK-SAME:  (tensor<!tf_type.string>, tensor<2x!tf_type.quint16>, tensor<*x!tf_type.halfref>)
func.func private @plain_types(tensor<!tf_type.string>, tensor<2x!tf_type.quint16>, tensor<*x!tf_type.halfref>)

// CHECK-LABEL: @subtypes
// CHECK-SAME:  (!tf_type.resource, !tf_type.variant<tensor<?xf32>, tensor<!tf_type.resource<tensor<i1>>>>)
func.func private @subtypes(!tf_type.resource, !tf_type.variant<tensor<?xf32>,tensor<!tf_type.resource<tensor<i1>>>>)

// CHECK: a = #tf_type.shape<>, b = #tf_type.shape<*>, c = #tf_type.shape<0x?x3>
"tf.Shapes"() {a = #tf_type.shape<>, b = #tf_type.shape<*>, c = #tf_type<shape<0x?x3>>} : () -> ()

// CHECK: a = #tf_type.func<@subtypes, {T = #tf_type.placeholder<"U">}>, b = #tf_type.func<"", {}>
"tf.Functions"() {a = #tf_type.func<@subtypes, {T = #tf_type.placeholder<"U">}>, b = #tf_type.func<"", {}>} : () -> ()

// CHECK:      a = #tf_type.version<producer = 27, min_consumer = 12>
// CHECK-SAME: b = #tf_type.version<producer = 27, min_consumer = 12, bad_consumers = [13, 14]>
// CHECK-SAME: c = #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>
"tf.Records"() {a = #tf_type.version<producer = 27, min_consumer = 12>,
                b = #tf_type.version<producer = 27, min_consumer = 12, bad_consumers = [13, 14]>,
                c = #tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>} : () -> ()

// CHECK: #tf_type.full_type<product<tensor<float>, named<any> "x", literal 3 : i64>>
"tf.FullType"() {a = #tf_type.full_type<product<tensor<float>, named<any> "x", literal 3>>} : () -> ()

// CHECK: #tf_type<tensor_proto : "0x00FF7A"> : tensor<3x!tf_type.qint8>
"tf.Proto"() {a = #tf_type<tensor_proto : "0x00ff7A"> : tensor<3x!tf_type.qint8>} : () -> ()

// CHECK-LABEL: @negative_sizes
// CHECK-SAME:  a = #tf_type.shape<-1x2>, b = #tf_type.shape<2x-1x0x3x?>, c = #tf_type.shape<0x2>
func.func private @negative_sizes() attributes {a = #tf_type.shape<-1x2>, b = #tf_type.shape<2x-1x0x3x?>, c = #tf_type.shape<0x2>}
