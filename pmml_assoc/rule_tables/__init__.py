"""Other tools' rules in, and tables of rules out."""
