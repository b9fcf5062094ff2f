"""Generated baskets, and the library's own generated models."""

from hypothesis import strategies as st

from pmml_assoc.testing.strategies import AWKWARD, models, proportions, xml_text

__all__ = ["AWKWARD", "baskets", "models", "proportions", "xml_text"]

baskets = st.lists(st.lists(st.sampled_from("abcdef"), max_size=7), min_size=1, max_size=80)
