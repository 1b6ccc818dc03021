# flake8: noqa: F821 (lit defines `config`)
import os
import sys

import lit.formats

config.name = "quant-opt"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)

root = os.path.dirname(os.path.dirname(config.test_source_root))
config.substitutions.append(("%examples", os.path.join(root, "examples")))
config.substitutions.append(("%root", root))
config.substitutions.append(("%npy", f"%python {config.test_source_root}/Inputs/npy.py"))
config.substitutions.append(("%npz", f"%python {config.test_source_root}/Inputs/npz.py"))
config.substitutions.append(("%graphs", f"%python {config.test_source_root}/Inputs/graphs.py"))
config.substitutions.append(("%python", f"'{sys.executable}'"))
for plugin in ("failing", "gradients", "misspelt", "numbers", "planted", "weighted"):
    library = os.path.join(config.build_dir, "test", f"lib{plugin}.so")
    config.substitutions.append((f"%load_{plugin}", f"--load-pass-plugin='{library}'"))
all_checked = os.path.join(config.test_source_root, "Inputs", "all_checked.check")
config.substitutions.append(("%all_checked", f"FileCheck '{all_checked}'"))
config.environment["PKG_CONFIG_PATH"] = config.build_dir
config.environment["PATH"] = os.pathsep.join(
    [config.tools_dir, config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["UBSAN_OPTIONS"] = "abort_on_error=1:print_stacktrace=1"
if config.sanitized:
    config.available_features.add("sanitizers")
if config.has_libfuzzer:
    config.available_features.add("libfuzzer")
