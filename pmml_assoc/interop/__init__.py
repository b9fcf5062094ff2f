"""Rules from other miners and from tables."""
