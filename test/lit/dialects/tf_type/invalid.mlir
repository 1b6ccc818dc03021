// RUN: quant-opt %s -split-input-file -verify-diagnostics

// expected-error @+1 {{a resource holds tensors of TensorFlow's data types, not f32}}
func.func private @scalar_subtype(!tf_type.resource<f32>)

// -----

// expected-error @+1 {{a variant holds tensors of TensorFlow's data types, not tensor<index>}}
func.func private @foreign_subtype(!tf_type.variant<tensor<index>>)

// -----

// expected-error @+1 {{expected a function's @name and a dictionary of attributes}}
"tf.A"() {a = #tf_type.func<"f", {}>} : () -> ()

// -----

// expected-error @+1 {{bad_consumers must be a list of integers}}
"tf.A"() {a = #tf_type.version<producer = 1, min_consumer = 1, bad_consumers = "2">} : () -> ()

// -----

// expected-error @+1 {{two hexadecimal digits a byte}}
"tf.A"() {a = #tf_type<tensor_proto : "0x1G"> : tensor<!tf_type.qint8>} : () -> ()

// -----

// expected-error @+1 {{must be followed by its tensor type}}
"tf.A"() {a = #tf_type<tensor_proto : "0x10">} : () -> ()
