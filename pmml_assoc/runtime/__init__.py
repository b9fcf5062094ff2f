"""Files, threads, compiled loops and progress."""
