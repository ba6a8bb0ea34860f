"""The corrector: from the text as typed to a system, and back."""
