#include "extraction/tally.hpp"

#include "extraction/lexicon.hpp"
#include "extraction/record_group.hpp"

namespace tensaku {
namespace {

// The occurrences of a phrase pair with one set of links.
struct Variant {
  std::string_view links;
  std::uint64_t count;
};

// Between equally frequent links Moses takes the greater, compared as a list that holds the
// partners of each predicted token. These strings compare in the same way.
std::string tie_breaker(std::string_view code, std::size_t target_size, Direction direction) {
  std::vector<Link> links;
  decode_links(code, target_size, links);
  if (direction == kInverse) {
    for (Link& link : links) std::swap(link.source, link.target);
    std::sort(links.begin(), links.end());
  }
  std::string key;
  std::size_t position = 0;
  for (const Link& link : links) {
    key.append(link.target - position, '\0');
    position = link.target;
    key += static_cast<char>(link.source + 1);
  }
  return key;
}

std::string_view most_frequent(const std::vector<Variant>& variants, std::size_t target_size,
                               Direction direction) {
  const auto worse = [&](const Variant& a, const Variant& b) {
    if (a.count != b.count) return a.count < b.count;
    return tie_breaker(a.links, target_size, direction) <
           tie_breaker(b.links, target_size, direction);
  };
  return std::max_element(variants.begin(), variants.end(), worse)->links;
}

// Sums the phrase pair whose occurrences start at `index`, and moves the index past them.
Tally sum_pair(const RecordGroup& group, std::size_t& index, const PhraseCode& code,
               std::vector<Variant>& variants) {
  Tally pair;
  const char* at = group.record(index).data();
  pair.target = code.take_phrase(at);
  pair.source = code.take_phrase(at);
  const std::string_view phrases(pair.target.data(), pair.target.size() + pair.source.size());
  variants.clear();
  for (; index < group.size() && group.record(index).substr(0, phrases.size()) == phrases; ++index) {
    at = group.record(index).data() + phrases.size();
    const std::string_view links = take_links(at);
    if (variants.empty() || variants.back().links != links) variants.push_back({links, 0});
    variants.back().count += group.count(index);
    pair.previous[*at / kOrientations] += group.count(index);
    pair.next[*at % kOrientations] += group.count(index);
  }
  const std::size_t target_size = pair.target.size() / code.width() - 1;
  for (const Direction direction : {kDirect, kInverse}) {
    pair.links[direction] = most_frequent(variants, target_size, direction);
  }
  return pair;
}

}  // namespace

Tally::Tally(std::string_view record, const PhraseCode& code) {
  const char* at = record.data();
  source = code.take_phrase(at);
  target = code.take_phrase(at);
  for (auto& chosen : links) chosen = take_links(at);
  for (auto& times : previous) times = take_varint(at);
  for (auto& times : next) times = take_varint(at);
  target_count = take_varint(at);
}

void Tally::encode(std::string& record) const {
  record.assign(source).append(target);
  for (const auto chosen : links) record.append(chosen);
  for (const auto times : previous) put_varint(record, times);
  for (const auto times : next) put_varint(record, times);
  put_varint(record, target_count);
}

Merge tally(Merge occurrences, const PhraseCode& code, const Workspace& workspace) {
  Sorter tallies(workspace);
  std::vector<Variant> variants;
  std::string record;
  for (RecordGroup group(std::move(occurrences), code); group.next();) {
    std::uint64_t target_count = 0;
    for (std::size_t index = 0; index < group.size(); ++index) target_count += group.count(index);
    for (std::size_t index = 0; index < group.size();) {
      Tally pair = sum_pair(group, index, code, variants);
      pair.target_count = target_count;
      pair.encode(record);
      tallies.add(record);
    }
  }
  return std::move(tallies).sorted();
}

}  // namespace tensaku
