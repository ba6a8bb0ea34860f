#include "extraction/corpus_reader.hpp"

#include <algorithm>
#include <charconv>

namespace tensaku {
namespace {

bool parse_position(std::string_view text, std::uint32_t& position) {
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), position);
  return fault == std::errc() && end == text.data() + text.size();
}

bool parse_link(std::string_view text, Link& link) {
  const std::size_t dash = text.find('-');
  return dash != text.npos && parse_position(text.substr(0, dash), link.source) &&
         parse_position(text.substr(dash + 1), link.target);
}

std::string quoted(std::string_view text) { return "'" + std::string(text.substr(0, 40)) + "'"; }

}  // namespace

CorpusReader::CorpusReader(LineReader source, LineReader target, LineReader alignment)
    : source_(std::move(source)), target_(std::move(target)), alignment_(std::move(alignment)) {
  vocabulary_.add("NULL");
  vocabulary_.add("|||");
}

bool CorpusReader::next(SentencePair& pair) {
  std::string_view source, target, links;
  const LineReader* ended = nullptr;
  const LineReader* longer = nullptr;
  (alignment_.next(links) ? longer : ended) = &alignment_;
  (target_.next(target) ? longer : ended) = &target_;
  (source_.next(source) ? longer : ended) = &source_;
  if (ended && longer) {
    throw longer->error(ended->name() + " has no such line; expected a line for each pair in both");
  }
  if (ended) return false;
  parse_tokens(source, source_, pair.source);
  parse_tokens(target, target_, pair.target);
  parse_links(links, pair);
  return true;
}

void CorpusReader::parse_tokens(std::string_view line, const LineReader& file,
                                std::vector<WordId>& words) {
  if (line.find('\t') != line.npos || line.find('\r') != line.npos) {
    throw file.error("a tab or carriage return; expected tokens with spaces between them");
  }
  words.clear();
  for_each_token(line, [&](std::string_view token) {
    words.push_back(vocabulary_.add(token));
    if (words.back() <= kSeparator) {
      throw file.error(quoted(token) + " is reserved in Moses's tables; escape it");
    }
  });
  if (words.empty()) throw file.error("no tokens; expected a sentence");
}

void CorpusReader::parse_links(std::string_view line, SentencePair& pair) const {
  pair.links.clear();
  for_each_token(line, [&](std::string_view text) {
    Link link{};
    if (!parse_link(text, link)) {
      throw alignment_.error(quoted(text) + " is not a link; expected positions such as 0-1");
    }
    if (link.source >= pair.source.size() || link.target >= pair.target.size()) {
      throw alignment_.error("the link " + quoted(text) + " is outside a pair of " +
                             std::to_string(pair.source.size()) + " and " +
                             std::to_string(pair.target.size()) + " tokens");
    }
    pair.links.push_back(link);
  });
  std::sort(pair.links.begin(), pair.links.end());
  pair.links.erase(std::unique(pair.links.begin(), pair.links.end()), pair.links.end());
}

}  // namespace tensaku
