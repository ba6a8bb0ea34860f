"""Model folders and resumable state."""
