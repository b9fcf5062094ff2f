"""Transactions: loading them, matching them to a model's items, counting."""
