// A temporary file of byte strings, each with a count: written once, then read in the same order.
// A record stores only what follows the prefix that it shares with the one before.
#pragma once

#include <stdlib.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/python.hpp"
#include "support/varint.hpp"

namespace tensaku {

class Spool {
 public:
  // The file loses its name at once, so that even a killed job leaves nothing behind.
  explicit Spool(const std::string& folder) : folder_(folder) {
    std::string path = folder + "/.spool.XXXXXX";
    file_ = ::mkstemp(path.data());
    if (file_ < 0) throw system_failure(folder_, "create a temporary file");
    ::unlink(path.c_str());
  }

  ~Spool() { ::close(file_); }
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  void add(std::string_view record, std::uint64_t count = 1) {
    const std::size_t shared =
        std::mismatch(record.begin(), record.end(), record_.begin(), record_.end()).first -
        record.begin();
    put_varint(buffer_, shared);
    put_varint(buffer_, record.size() - shared);
    put_varint(buffer_, count);
    buffer_.append(record.substr(shared));
    record_.assign(record);
    if (buffer_.size() >= kBlock) flush();
  }

  // Ends writing. The first record is current after next().
  void rewind() {
    flush();
    buffer_.shrink_to_fit();
    if (::lseek(file_, 0, SEEK_SET) < 0) throw system_failure(folder_, "read a temporary file");
  }

  bool next() {
    fill(kLongestHeader);
    if (start_ == buffer_.size()) return current_ = false;
    const char* at = buffer_.data() + start_;
    record_.erase(take_varint(at));
    const std::size_t added = take_varint(at);
    count_ = take_varint(at);
    start_ = at - buffer_.data();
    fill(added);
    record_.append(buffer_, start_, added);
    start_ += added;
    return current_ = true;
  }

  bool has_record() const { return current_; }
  std::string_view record() const { return record_; }
  std::uint64_t count() const { return count_; }

 private:
  static constexpr std::size_t kBlock = 1 << 16;
  static constexpr std::size_t kLongestHeader = 30;

  void flush() {
    for (std::string_view rest = buffer_; !rest.empty();) {
      const ssize_t written = ::write(file_, rest.data(), rest.size());
      if (written >= 0) {
        rest.remove_prefix(written);
      } else if (errno != EINTR) {
        throw system_failure(folder_, "write a temporary file");
      }
    }
    buffer_.clear();
  }

  // Buffers `wanted` unread bytes, or all that are left.
  void fill(std::size_t wanted) {
    while (buffer_.size() - start_ < wanted && !exhausted_) {
      check_interrupt();
      buffer_.erase(0, start_);
      start_ = 0;
      const std::size_t kept = buffer_.size();
      buffer_.resize(std::max(wanted, kBlock));
      const ssize_t got = ::read(file_, buffer_.data() + kept, buffer_.size() - kept);
      if (got < 0 && errno != EINTR) throw system_failure(folder_, "read a temporary file");
      buffer_.resize(kept + std::max<ssize_t>(got, 0));
      exhausted_ = got == 0;
    }
  }

  std::string folder_;
  int file_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool exhausted_ = false;
  bool current_ = false;
  std::string record_;
  std::uint64_t count_ = 0;
};

}  // namespace tensaku
