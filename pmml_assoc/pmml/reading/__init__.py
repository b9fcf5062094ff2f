"""From the bytes of a document to its models."""
