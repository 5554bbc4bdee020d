"""Alignment of etyma with their reflexes."""
