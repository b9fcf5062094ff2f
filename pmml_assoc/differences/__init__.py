"""How two models differ in meaning."""
