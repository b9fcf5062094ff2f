"""Outputs and recommending."""
