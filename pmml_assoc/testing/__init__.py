"""Help for tests of code that uses models."""

import lazy_loader

# Loaded on first use, since only `models` needs Hypothesis.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
