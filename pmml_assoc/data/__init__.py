"""Transactions: loading them, and finding a model's items in them."""
