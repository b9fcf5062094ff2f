"""Choosing how raw rows are read as baskets."""
