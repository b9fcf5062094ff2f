"""A model meets data: recount it, fill it, apply it."""
