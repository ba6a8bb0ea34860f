// 64-bit hashes that are the same in every run, so that files may store them.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace tensaku {

// The finaliser of SplitMix64: a bijection in which each input bit reaches every output bit.
inline std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

// The hash of a sequence, from that of its prefix and its last item.
inline std::uint64_t hash_extend(std::uint64_t prefix, std::uint64_t item) {
  return mix(prefix + (item + 1) * 0x9e3779b97f4a7c15ULL);
}

inline std::uint64_t hash_bytes(std::string_view bytes) {
  std::uint64_t hash = mix(bytes.size());
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    std::uint64_t word;
    std::memcpy(&word, bytes.data(), 8);
    hash = hash_extend(hash, word);
  }
  std::uint64_t tail = 0;
  for (const char byte : bytes) tail = tail << 8 | static_cast<unsigned char>(byte);
  return hash_extend(hash, tail);
}

}  // namespace tensaku
