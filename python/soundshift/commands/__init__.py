"""A module for each command: read, compute, save. Only here do the two models meet."""
