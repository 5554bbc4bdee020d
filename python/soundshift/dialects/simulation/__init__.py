"""Simulated corpora with known truth: invented etyma, sound laws, dialects and loans."""
