// DEFINE: %{reduce} = quant-reduce %s %load_failing

// An op leaves the loop and the call around it.
// RUN: %{reduce} -fail='how=error at=stablehlo.sine' | FileCheck %s --check-prefix=OUT
// OUT:      module {
// OUT-NEXT:   func.func @loop(%arg0: tensor<1xf32> {{[^,]*}}) -> tensor<1xf32>
// OUT-NEXT:     stablehlo.sine %arg0
// OUT-NEXT:     return
// OUT-NEXT:   }
// OUT-NEXT: }

// A loop that the failure needs is emptied of all else.
// RUN: %{reduce} -fail='how=error at=stablehlo.sine within=stablehlo.while' \
// RUN:   | FileCheck %s --check-prefix=IN --implicit-check-not=@main
// IN:      stablehlo.while{{.*}} tensor<i32>, tensor<1xf32>
// IN-NEXT: cond {
// IN-NEXT:   stablehlo.return
// IN-NEXT: } do {
// IN-NEXT:   stablehlo.sine
// IN-NEXT:   stablehlo.return

func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %0 = stablehlo.abs %x : tensor<64xf32>
  %1 = func.call @loop(%0) : (tensor<64xf32>) -> tensor<64xf32>
  return %1 : tensor<64xf32>
}

func.func private @loop(%x: tensor<64xf32>) -> tensor<64xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %ten = stablehlo.constant dense<10> : tensor<i32>
  %0:2 = stablehlo.while(%i = %one, %y = %x) : tensor<i32>, tensor<64xf32>
  cond {
    %more = stablehlo.compare LT, %i, %ten : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %a = stablehlo.cosine %y : tensor<64xf32>
    %b = stablehlo.sine %a : tensor<64xf32>
    %c = stablehlo.multiply %b, %x : tensor<64xf32>
    stablehlo.return %next, %c : tensor<i32>, tensor<64xf32>
  }
  return %0#1 : tensor<64xf32>
}
