"""The report's part on error detection."""
