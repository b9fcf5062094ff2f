"""Association rules in PMML: read, validate, verify, mine, apply and write them."""

import lazy_loader

__version__ = "0.2.0"

# Each name in __init__.pyi is imported on first use, so that `pmml-assoc --help` loads no table engine.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
