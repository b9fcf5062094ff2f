"""Every feature timed beside its fastest peer. See docs/performance.md."""
