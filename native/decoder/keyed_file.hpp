// The container of both compiled files: a hash table from 64-bit keys to 64-bit values, which is
// written as a stream and read in place. All numbers are little-endian.
//
//   header    a 24-byte name, and the format version in 8 bytes
//   body      bytes that the values may point to
//   slots     (key, value) in rising order of key, each at or after key * homes / 2^64;
//             unused slots, the last among them, have the highest key
//   trailer   where the slots are, four numbers of the format's own, and a checksum of these
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/mapped_file.hpp"
#include "support/sorter.hpp"

namespace tensaku {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "compiled files are little-endian");

struct Format {
  std::string_view name;
  std::uint64_t version;
};

using Properties = std::array<std::uint64_t, 4>;

struct Slot {
  static constexpr std::uint64_t kUnused = ~std::uint64_t{0};
  std::uint64_t key;
  std::uint64_t value;
};

inline std::uint64_t home_slot(std::uint64_t key, std::uint64_t homes) {
  return static_cast<unsigned __int128>(key) * homes >> 64;
}

class KeyedFile {
 public:
  KeyedFile(std::string path, Format format);

  const std::uint64_t* find(std::uint64_t key) const {
    const Slot* slot = slots_ + home_slot(key, homes_);
    while (slot->key < key) ++slot;
    return slot->key == key && key != Slot::kUnused ? &slot->value : nullptr;
  }

  // Both numbers may come from the file itself: they are checked.
  std::string_view bytes(std::size_t offset, std::size_t size) const {
    return {file_.array<char>(offset, size), size};
  }

  const Properties& properties() const { return properties_; }
  Error damaged() const;

 private:
  MappedFile file_;
  const Slot* slots_;
  std::uint64_t homes_;
  Properties properties_;
};

class KeyedFileWriter {
 public:
  KeyedFileWriter(ChunkWriter out, Format format, const Workspace& workspace);

  // Adds to the body, and returns where the bytes start in the file.
  std::uint64_t append(std::string_view bytes);
  void insert(std::uint64_t key, std::uint64_t value);
  // Throws `repeated` if a key was inserted twice.
  void finish(const Properties& properties, const Error& repeated);

 private:
  ChunkWriter out_;
  Sorter sorter_;
  std::uint64_t written_ = 0;
  std::uint64_t keys_ = 0;
};

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// `bytes` need not be aligned.
template <class T>
T from_bytes(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace tensaku
