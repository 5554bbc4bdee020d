"""The search for the mode that a fit will sample."""
