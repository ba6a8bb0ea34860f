#include "extraction/extract.hpp"

#include <limits>

namespace tensaku {
namespace {

// Positions from first to last, both included.
struct Span {
  int first = std::numeric_limits<int>::max();
  int last = -1;

  bool empty() const { return last < 0; }
  int size() const { return last - first + 1; }
  void cover(const Span& other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
};

class Extractor {
 public:
  Extractor(const PhraseCode& code, int max_length, Sorter& out)
      : code_(code), max_length_(max_length), out_(out) {}

  void extract(std::string_view encoded_pair) {
    pair_.decode(encoded_pair);
    index();
    for (int first = 0; first < target_size(); ++first) {
      Span source;
      for (int last = first; last < std::min(target_size(), first + max_length_); ++last) {
        source.cover(sources_of_[last]);
        if (source.empty()) continue;
        if (source.size() > max_length_) break;
        if (is_consistent(source, {first, last})) add_with_unaligned_edges(source, {first, last});
      }
    }
  }

 private:
  int source_size() const { return static_cast<int>(pair_.source.size()); }
  int target_size() const { return static_cast<int>(pair_.target.size()); }

  void index() {
    targets_of_.assign(source_size(), {});
    sources_of_.assign(target_size(), {});
    link_starts_.assign(target_size() + 1, 0);
    for (const Link& link : pair_.links) {
      const int source = link.source, target = link.target;
      targets_of_[source].cover({target, target});
      sources_of_[target].cover({source, source});
      ++link_starts_[target + 1];
    }
    std::partial_sum(link_starts_.begin(), link_starts_.end(), link_starts_.begin());
    source_code_.clear();
    target_code_.clear();
    for (const WordId word : pair_.source) code_.put_word(source_code_, word);
    for (const WordId word : pair_.target) code_.put_word(target_code_, word);
  }

  bool is_consistent(Span source, Span target) const {
    for (int at = source.first; at <= source.last; ++at) {
      if (targets_of_[at].first < target.first || targets_of_[at].last > target.last) return false;
    }
    return true;
  }

  bool is_unaligned(int source) const {
    return source >= 0 && source < source_size() && targets_of_[source].empty();
  }

  void add_with_unaligned_edges(Span core, Span target) {
    for (int first = core.first; core.last - first < max_length_; --first) {
      for (int last = core.last; last - first < max_length_; ++last) {
        add({first, last}, target);
        if (!is_unaligned(last + 1)) break;
      }
      if (!is_unaligned(first - 1)) break;
    }
  }

  // The starts of the two sentences count as linked, and so do their ends.
  bool is_linked(int source, int target) const {
    if (target < 0) return source < 0;
    if (target == target_size()) return source == source_size();
    for (int link = link_starts_[target]; link < link_starts_[target + 1]; ++link) {
      if (static_cast<int>(pair_.links[link].source) == source) return true;
    }
    return false;
  }

  Orientation orientation(int target, int monotone_source, int swapped_source) const {
    const bool monotone = is_linked(monotone_source, target);
    if (monotone == is_linked(swapped_source, target)) return kDiscontinuous;
    return monotone ? kMonotone : kSwap;
  }

  void add(Span source, Span target) {
    record_.clear();
    put_phrase(target_code_, target);
    put_phrase(source_code_, source);
    put_links(source, target);
    const int previous = orientation(target.first - 1, source.first - 1, source.last + 1);
    const int next = orientation(target.last + 1, source.last + 1, source.first - 1);
    record_ += static_cast<char>(kOrientations * previous + next);
    out_.add(record_);
  }

  void put_phrase(const std::string& sentence, Span span) {
    record_.append(sentence, span.first * code_.width(), span.size() * code_.width());
    record_.append(code_.separator());
  }

  bool is_diagonal(Span source, Span target) const {
    if (source.size() != target.size()) return false;
    for (int i = 0; i < target.size(); ++i) {
      const Span& linked = sources_of_[target.first + i];
      if (linked.first != source.first + i || linked.last != linked.first) return false;
    }
    return true;
  }

  void put_links(Span source, Span target) {
    if (is_diagonal(source, target)) return put_varint(record_, 0);
    const int first = link_starts_[target.first], end = link_starts_[target.last + 1];
    put_varint(record_, end - first);
    for (int link = first; link < end; ++link) {
      record_ += static_cast<char>(pair_.links[link].source - source.first);
      record_ += static_cast<char>(pair_.links[link].target - target.first);
    }
  }

  const PhraseCode& code_;
  const int max_length_;
  Sorter& out_;
  SentencePair pair_;
  std::vector<Span> targets_of_;  // for each source position, the span of its links
  std::vector<Span> sources_of_;
  std::vector<int> link_starts_;  // for each target position, the index of its first link
  std::string source_code_;
  std::string target_code_;
  std::string record_;
};

}  // namespace

Merge extract(Spool& corpus, const PhraseCode& code, std::size_t max_length,
              const Workspace& workspace) {
  Sorter occurrences(workspace);
  Extractor extractor(code, static_cast<int>(max_length), occurrences);
  while (corpus.next()) extractor.extract(corpus.record());
  return std::move(occurrences).sorted();
}

}  // namespace tensaku
