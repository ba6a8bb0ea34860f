// The border with Python: errors, Ctrl-C, and binary file objects, which keep gzip out of C++.
// Readers and writers take the GIL when they need it, so use them with or without it, from any
// one thread at a time. They borrow the file object: the caller keeps it alive.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>
#include <utility>

#include "support/error.hpp"

namespace tensaku {

namespace nb = nanobind;

// Call once in NB_MODULE.
inline void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      // A message may quote a damaged file, so it need not be UTF-8.
      const std::string_view text = error.what();
      nb::object message = nb::steal(PyUnicode_DecodeUTF8(text.data(), text.size(), "replace"));
      nb::object type = nb::module_::import_("tensaku.errors").attr("TensakuError");
      PyErr_SetObject(type.ptr(), message.ptr());
    }
  });
}

// Throws if Ctrl-C was pressed. Only Python's main thread sees signals.
inline void check_interrupt() {
  nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

class LineReader {
 public:
  // `name` is what errors call the file.
  LineReader(nb::handle file, std::string name) : file_(file), name_(std::move(name)) {}
  // Takes the name from the file object. Needs the GIL.
  explicit LineReader(nb::handle file) : LineReader(file, nb::str(file.attr("name")).c_str()) {}

  // The next line without its line feed, valid until the next call. False at the end.
  bool next(std::string_view& line) {
    std::size_t end = buffer_.find('\n', start_);
    while (end == std::string::npos) {
      const std::size_t searched = buffer_.size() - start_;
      if (!refill()) break;
      end = buffer_.find('\n', searched);
    }
    if (end == std::string::npos) {
      if (start_ == buffer_.size()) return false;
      end = buffer_.size();
      buffer_ += '\n';
    }
    line = std::string_view(buffer_).substr(start_, end - start_);
    start_ = end + 1;
    ++number_;
    return true;
  }

  const std::string& name() const { return name_; }
  std::size_t line_number() const { return number_; }
  // An error at the line last read.
  Error error(const std::string& cause) const { return Error(name_, number_, cause); }

 private:
  static constexpr std::size_t kChunk = 1 << 18;

  bool refill() {
    buffer_.erase(0, start_);
    start_ = 0;
    check_interrupt();
    nb::gil_scoped_acquire gil;
    const nb::bytes chunk = nb::cast<nb::bytes>(file_.attr("read")(kChunk));
    buffer_.append(chunk.c_str(), chunk.size());
    return chunk.size() > 0;
  }

  nb::handle file_;
  std::string name_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t number_ = 0;
};

// Gathers small writes into chunks. Call flush() at the end: the destructor does not.
class ChunkWriter {
 public:
  explicit ChunkWriter(nb::handle file) : file_(file) {}

  void write(std::string_view bytes) {
    while (buffer_.size() + bytes.size() >= kChunk) {
      const std::size_t room = kChunk - buffer_.size();
      buffer_.append(bytes.substr(0, room));
      bytes.remove_prefix(room);
      flush();
    }
    buffer_.append(bytes);
  }

  void write(const void* data, std::size_t size) {
    write(std::string_view(static_cast<const char*>(data), size));
  }

  void flush() {
    check_interrupt();
    nb::gil_scoped_acquire gil;
    file_.attr("write")(nb::bytes(buffer_.data(), buffer_.size()));
    buffer_.clear();
  }

 private:
  static constexpr std::size_t kChunk = 1 << 20;

  nb::handle file_;
  std::string buffer_;
};

}  // namespace tensaku
