// Numbers in records: seven bits a byte, low bits first. No code is a prefix of another, so
// sorting records by their bytes brings equal sequences of numbers together.
#pragma once

#include <cstdint>
#include <string>

namespace tensaku {

inline void put_varint(std::string& out, std::uint64_t value) {
  for (; value >= 128; value >>= 7) out += static_cast<char>(value | 128);
  out += static_cast<char>(value);
}

// Reads a number that this process wrote, and moves past it.
inline std::uint64_t take_varint(const char*& at) {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(*at++);
    value |= static_cast<std::uint64_t>(byte & 127) << shift;
    if (byte < 128) return value;
  }
}

}  // namespace tensaku
