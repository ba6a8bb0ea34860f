"""Makes the checksums of a damaged compiled file right again, so that the checks behind them run.

The layouts are those of native/decoder/keyed_file.hpp and phrase_table.hpp.
"""

import struct

_MASK = 2**64 - 1
_TRAILER = 64  # bytes, the last eight being the checksum of the others


def reseal(content: bytes, has_records: bool) -> bytes:
    data = bytearray(content)
    if len(data) < _TRAILER:
        return content
    if has_records:
        _reseal_records(data)
    data[-8:] = struct.pack("<Q", _hash(data[-_TRAILER:-8]))
    return bytes(data)


def _reseal_records(data: bytearray) -> None:
    (start,) = struct.unpack_from("<Q", data, len(data) - _TRAILER)
    for at in range(start, len(data) - _TRAILER, 16):
        key, record = struct.unpack_from("<2Q", data, at)
        if key != _MASK and record + 8 <= len(data):
            (size,) = struct.unpack_from("<I", data, record)
            checksum = _extend(key, _hash(data[record + 8 : record + 8 + size]))
            struct.pack_into("<I", data, record + 4, checksum % 2**32)


def _hash(data: bytearray) -> int:
    value, whole = _mix(len(data)), len(data) // 8
    for word in struct.unpack_from(f"<{whole}Q", data):
        value = _extend(value, word)
    return _extend(value, int.from_bytes(data[8 * whole :], "big"))


def _extend(prefix: int, item: int) -> int:
    return _mix((prefix + (item + 1) * 0x9E3779B97F4A7C15) & _MASK)


def _mix(x: int) -> int:
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & _MASK
    return x ^ x >> 31
