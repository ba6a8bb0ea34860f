"""What the workflow needs besides the systems: checks, resources, locks and the job wrapper."""
