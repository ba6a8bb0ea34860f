"""Japanese grammatical error correction."""
