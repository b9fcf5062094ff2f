"""From models to the bytes of a valid document."""
