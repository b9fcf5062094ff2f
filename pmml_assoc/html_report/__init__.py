"""The audit page: one self-contained HTML file."""
