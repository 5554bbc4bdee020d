"""Inferring a tree and its root, and ranking trees by their likelihood."""
