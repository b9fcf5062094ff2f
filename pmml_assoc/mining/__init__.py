"""The search for rules and itemsets."""
