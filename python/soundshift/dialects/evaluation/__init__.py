"""Cross-validation of models and numbers of components."""
