// A whole file, mapped read-only. Its first byte is aligned for any type.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>
#include <utility>

#include "support/error.hpp"

namespace tensaku {

class MappedFile {
 public:
  explicit MappedFile(std::string path) : path_(std::move(path)) {
    const Descriptor file{::open(path_.c_str(), O_RDONLY | O_CLOEXEC)};
    struct stat status;
    if (file.number < 0 || ::fstat(file.number, &status) != 0) throw system_failure(path_, "open");
    if (!S_ISREG(status.st_mode)) throw Error(path_, "not a regular file");
    size_ = static_cast<std::size_t>(status.st_size);
    if (size_ == 0) return;
    data_ = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.number, 0);
    if (data_ == MAP_FAILED) throw system_failure(path_, "map into memory");
  }

  ~MappedFile() {
    if (data_) ::munmap(data_, size_);
  }

  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  const char* data() const { return static_cast<const char*>(data_); }
  std::size_t size() const { return size_; }
  const std::string& path() const { return path_; }

  // `count` items from a byte offset. Both may come from the file itself: they are checked.
  template <class T>
  const T* array(std::size_t offset, std::size_t count) const {
    if (offset > size_ || count > (size_ - offset) / sizeof(T) || offset % alignof(T) != 0) {
      throw Error(path_, "the file is cut short or damaged; make it again");
    }
    return reinterpret_cast<const T*>(data() + offset);
  }

 private:
  struct Descriptor {
    int number;
    ~Descriptor() {
      if (number >= 0) ::close(number);
    }
  };

  std::string path_;
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace tensaku
