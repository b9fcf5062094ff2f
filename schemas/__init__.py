"""Our own XML schemas for PMML documents that hold association models."""
