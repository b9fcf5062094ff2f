"""How a model fares on data that it was not mined from."""
