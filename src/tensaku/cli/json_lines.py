"""A record as one line of JSON."""

import json


def one_line(record: object) -> str:
    """JSON allows these three raw, but many readers of lines split at them."""
    text = json.dumps(record, ensure_ascii=False)
    return text.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})
