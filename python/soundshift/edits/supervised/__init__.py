"""Prediction of a language that is attested in part, by edit models trained straight on it."""
