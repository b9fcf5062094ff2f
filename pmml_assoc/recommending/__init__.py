"""Applying a model's rules to baskets."""
