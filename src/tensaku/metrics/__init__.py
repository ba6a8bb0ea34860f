"""GLEU, M2, significance and agreement."""
