"""The one way from a row's values to a model's items: types, treatments, derived fields, then item names.

It is all NumPy and plain Python, so that one basket can be scored in a forked process, where polars hangs.
"""
