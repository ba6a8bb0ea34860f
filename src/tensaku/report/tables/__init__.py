"""The tables of the report, by subject."""
