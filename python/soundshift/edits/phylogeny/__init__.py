"""Scoring trees by the edit model, and searching for the best."""
