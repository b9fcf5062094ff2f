"""Files, frames and Python objects as raw rows."""
