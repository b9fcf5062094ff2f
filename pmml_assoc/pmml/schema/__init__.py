"""What each PMML version allows, and whether a document keeps to it."""
