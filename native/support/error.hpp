// Faults that a user can act on. They reach Python as tensaku.errors.TensakuError in every
// module that calls translate_errors() (python.hpp).
#pragma once

#include <cerrno>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <system_error>

namespace tensaku {

class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}
  Error(const std::string& file, const std::string& cause) : Error(file + ": " + cause) {}
  // Lines count from 1.
  Error(const std::string& file, std::size_t line, const std::string& cause)
      : Error(file + ", line " + std::to_string(line) + ": " + cause) {}
};

// The error for a system call on `file` that has just failed.
inline Error system_failure(const std::string& file, const char* action) {
  const int code = errno;
  return Error(file, std::string("cannot ") + action + ": " + std::generic_category().message(code));
}

}  // namespace tensaku
