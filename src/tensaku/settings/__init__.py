"""What a config file can say. Every default stands here, and the schema follows from it."""
