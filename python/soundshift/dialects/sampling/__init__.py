"""Draws from the posterior, within one mode."""
