"""How a training job divides its memory."""


def sorting_bytes(memory_mb: int) -> int:
    """The sorter's share. The rest is for the vocabulary, file buffers and the interpreter."""
    return memory_mb * 2**20 * 3 // 4
