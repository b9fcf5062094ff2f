"""Bytes to models and back: the only part that knows XML."""
