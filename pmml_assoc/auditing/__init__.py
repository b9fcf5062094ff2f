"""A model against its own data: verify and fill."""
