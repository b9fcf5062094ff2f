"""Which rules and itemsets are more than chance, and worth keeping."""
