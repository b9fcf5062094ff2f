"""Baskets and itemsets in, integers out."""
