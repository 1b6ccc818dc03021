"""Talks to the server that the arguments start, as an editor does."""
import json
import subprocess
import sys

URI = "file:///model.mlir"
TEXT = """\
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %sum = stablehlo.add %x, %x : tensor<2xf32>
  %relu = "tf.Relu"(%sum) : (tensor<2xf32>) -> tensor<2xf32>
  %y = "example.scaled_relu"(%relu) {scale = 2.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
"""
server = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def receive():
    length = int(server.stdout.readline().split(b":")[1])
    assert server.stdout.readline() == b"\r\n"
    return json.loads(server.stdout.read(length))


def ask(method, **params):
    send(id=1, method=method, params=params)
    return receive()["result"]


def ask_at(method, line, character, **params):
    return ask("textDocument/" + method, textDocument={"uri": URI},
               position={"line": line, "character": character}, **params)


def change(text, version):
    send(method="textDocument/didChange",
         params={"textDocument": {"uri": URI, "version": version},
                 "contentChanges": [{"text": text}]})
    return receive()["params"]["diagnostics"]


assert ask("initialize", capabilities={})["capabilities"]["hoverProvider"]
send(method="textDocument/didOpen",
     params={"textDocument": {"uri": URI, "languageId": "mlir", "version": 1, "text": TEXT}})
assert receive()["params"]["diagnostics"] == []

assert "stablehlo.add" in ask_at("hover", 2, 22)["contents"]["value"]
assert [place["range"]["start"]["line"] for place in ask_at("definition", 2, 22)] == [1]
uses = ask_at("references", 1, 4, context={"includeDeclaration": True})
assert sorted(place["range"]["start"]["line"] for place in uses) == [1, 2]
assert ask("textDocument/documentSymbol", textDocument={"uri": URI})[0]["name"] == "main"

[error] = change(TEXT.replace(" {scale = 2.0 : f32}", ""), 2)
assert "scale" in error["message"] and error["range"]["start"]["line"] == 3, error

change(TEXT.replace("stablehlo.add %x, %x : tensor<2xf32>", "stablehlo."), 3)
assert "dot_general" in [item["label"] for item in ask_at("completion", 1, 19)["items"]]

ask("shutdown")
send(method="exit")
assert server.wait() == 0
