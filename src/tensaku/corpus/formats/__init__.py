"""One reader for each format. Readers stream, and neither normalise nor filter."""
