"""The catalogue of finding codes, a file for each part that reports them. docs/findings.md is made from it."""
