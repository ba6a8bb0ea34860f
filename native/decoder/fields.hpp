// Pieces of a line of a text table.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace tensaku {

// Removes and returns what precedes the first separator, or all that is left.
inline std::string_view take_field(std::string_view& line, std::string_view separator) {
  const std::size_t end = line.find(separator);
  const std::string_view field = line.substr(0, end);
  line.remove_prefix(end == line.npos ? line.size() : end + separator.size());
  return field;
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (fault != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

inline std::string_view without_carriage_return(std::string_view line) {
  if (!line.empty() && line.back() == '\r') line.remove_suffix(1);
  return line;
}

}  // namespace tensaku
