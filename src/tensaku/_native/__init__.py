"""Compiled modules, built from native/."""
