#include "decoder/keyed_file.hpp"

#include "support/hash.hpp"

namespace tensaku {
namespace {

struct Header {
  std::array<char, 24> name{};
  std::uint64_t version;

  static Header of(Format format) {
    Header header;
    format.name.copy(header.name.data(), header.name.size());
    header.version = format.version;
    return header;
  }
};

struct Trailer {
  std::uint64_t offset, homes, slots;
  Properties properties;
  std::uint64_t checksum;

  std::uint64_t expected_checksum() const {
    return hash_bytes(bytes_of(*this).substr(0, offsetof(Trailer, checksum)));
  }
};

void check_header(const MappedFile& file, Format format) {
  const std::string name(format.name);
  if (file.size() < sizeof(Header) + sizeof(Trailer) ||
      from_bytes<Header>(file.data()).name != Header::of(format).name) {
    throw Error(file.path(), "not a compiled " + name);
  }
  const std::uint64_t version = from_bytes<Header>(file.data()).version;
  if (version > format.version) {
    throw Error(file.path(), "saved by a newer tensaku (format " + std::to_string(version) +
                                 "; this one reads up to " + std::to_string(format.version) +
                                 "); upgrade tensaku");
  }
}

}  // namespace

KeyedFile::KeyedFile(std::string path, Format format) : file_(std::move(path)) {
  check_header(file_, format);
  const auto trailer = from_bytes<Trailer>(file_.data() + file_.size() - sizeof(Trailer));
  if (trailer.checksum != trailer.expected_checksum() || trailer.homes >= trailer.slots) {
    throw damaged();
  }
  slots_ = file_.array<Slot>(trailer.offset, trailer.slots);
  // Whatever the other slots hold, every probe stops at this one.
  if (slots_[trailer.slots - 1].key != Slot::kUnused) throw damaged();
  homes_ = trailer.homes;
  properties_ = trailer.properties;
}

Error KeyedFile::damaged() const {
  return Error(file_.path(), "the file is cut short or damaged; make it again");
}

KeyedFileWriter::KeyedFileWriter(ChunkWriter out, Format format, const Workspace& workspace)
    : out_(std::move(out)), sorter_(workspace) {
  append(bytes_of(Header::of(format)));
}

std::uint64_t KeyedFileWriter::append(std::string_view bytes) {
  out_.write(bytes);
  return std::exchange(written_, written_ + bytes.size());
}

void KeyedFileWriter::insert(std::uint64_t key, std::uint64_t value) {
  sorter_.add(bytes_of(Slot{__builtin_bswap64(key), value}));  // the sorter compares bytes
  ++keys_;
}

void KeyedFileWriter::finish(const Properties& properties, const Error& repeated) {
  append(std::string(-written_ % sizeof(Slot), '\0'));
  Trailer trailer{written_, keys_ + keys_ / 2 + 1, 0, properties, 0};
  const auto put = [&](Slot slot) { append(bytes_of(slot)), ++trailer.slots; };
  std::uint64_t previous = Slot::kUnused;
  for (Merge merge = std::move(sorter_).sorted(); merge.next();) {
    Slot slot = from_bytes<Slot>(merge.record().data());
    slot.key = __builtin_bswap64(slot.key);
    if (merge.count() > 1 || slot.key == previous) throw repeated;
    previous = slot.key;
    while (trailer.slots < home_slot(slot.key, trailer.homes)) put({Slot::kUnused, 0});
    put(slot);
  }
  do put({Slot::kUnused, 0});
  while (trailer.slots <= trailer.homes);
  trailer.checksum = trailer.expected_checksum();
  append(bytes_of(trailer));
  out_.flush();
}

}  // namespace tensaku
