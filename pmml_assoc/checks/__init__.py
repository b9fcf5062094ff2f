"""Findings about files: schema, consistency, consumers, differences."""
