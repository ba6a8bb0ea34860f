"""Normalisation, tokens, sentences and edits."""
