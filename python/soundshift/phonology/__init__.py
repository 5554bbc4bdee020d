"""Segments, their features and their sound classes."""
