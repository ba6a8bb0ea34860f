"""Corpus formats and filters."""
