"""Start a worker. Run as a file, so that it need not import the whole harness."""

import gc
import sys
from importlib.util import find_spec, module_from_spec

if __name__ == "__main__":
    gc.set_threshold(100_000)  # it makes little garbage, and is soon over
    package = find_spec("hookschool.harness")
    assert package is not None
    sys.modules[package.name] = module_from_spec(package)  # without running its __init__

    from hookschool.harness.worker.main import main

    main()
