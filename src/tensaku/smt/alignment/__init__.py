"""Word alignment: which tokens of a correction stand for which of its source."""
