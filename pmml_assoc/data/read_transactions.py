"""`read_transactions` is in `transactions.py`."""

from .transactions import read_transactions as read_transactions
