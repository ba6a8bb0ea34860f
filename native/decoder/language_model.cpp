#include "decoder/language_model.hpp"

#include <set>
#include <vector>

#include "decoder/fields.hpp"
#include "support/vocabulary.hpp"

namespace tensaku {
namespace {

constexpr Format kModelFormat{"tensaku language model", 1};
constexpr std::size_t kHighestOrder = 16;
constexpr std::string_view kMarks[] = {"<unk>", "<s>", "</s>"};

class ArpaCompiler {
 public:
  ArpaCompiler(LineReader arpa, ChunkWriter out, const Workspace& workspace)
      : arpa_(std::move(arpa)), file_(std::move(out), kModelFormat, workspace) {}

  void run() {
    advance();
    expect("\\data\\");
    const std::vector<std::uint64_t> counts = read_counts();
    for (std::size_t length = 1; length <= counts.size(); ++length) {
      expect("\\" + std::to_string(length) + "-grams:");
      read_ngrams(length, counts[length - 1]);
    }
    expect("\\end\\");
    while (arpa_.next(line_)) continue;  // gzip verifies its checksum at the end
    if (!absent_marks_.empty()) {
      throw Error(arpa_.name(), "no 1-gram for " + std::string(*absent_marks_.begin()));
    }
    const Error repeated(arpa_.name(), "an n-gram is listed twice");
    file_.finish({counts.size(), has_positive_backoff_, 0, 0}, repeated);
  }

 private:
  // Moves to the next line that is not empty.
  void advance() {
    do {
      if (!arpa_.next(line_)) throw Error(arpa_.name(), "the file ends before \\end\\");
      line_ = without_carriage_return(line_);
    } while (line_.empty());
  }

  void expect(const std::string& heading) const {
    if (line_ != heading) throw arpa_.error("expected " + heading + ", as in an ARPA file");
  }

  std::vector<std::uint64_t> read_counts() {
    std::vector<std::uint64_t> counts;
    for (advance(); counts.empty() || line_.front() != '\\'; advance()) {
      const std::string name = "ngram " + std::to_string(counts.size() + 1);
      const bool is_named = take_field(line_, "=") == name;
      const auto count = parse_number<std::uint64_t>(line_);
      if (!is_named || !count) throw arpa_.error("expected " + name + "=COUNT");
      counts.push_back(*count);
      if (counts.size() > kHighestOrder) {
        throw arpa_.error("the order is above " + std::to_string(kHighestOrder));
      }
    }
    return counts;
  }

  void read_ngrams(std::size_t length, std::uint64_t announced) {
    std::uint64_t count = 0;
    for (advance(); line_.front() != '\\'; advance(), ++count) add_ngram(length);
    if (count != announced) {
      throw arpa_.error(std::to_string(count) + " " + std::to_string(length) +
                        "-grams end here, but \\data\\ announces " + std::to_string(announced));
    }
  }

  void add_ngram(std::size_t length) {
    const float probability = logarithm(take_field(line_, "\t"));
    const std::string_view words = take_field(line_, "\t");
    const Ngram ngram{probability, line_.empty() ? 0 : logarithm(line_)};
    std::uint64_t key = 0;
    std::size_t count = 0;
    for_each_token(words, [&](auto word) { key = hash_extend(key, hash_bytes(word)), ++count; });
    if (count != length || !LanguageModel::is_valid(ngram)) {
      throw arpa_.error("expected log probability TAB " + std::to_string(length) +
                        "-gram, and perhaps TAB back-off weight");
    }
    if (length == 1) absent_marks_.erase(words);
    has_positive_backoff_ |= ngram.backoff > 0;
    file_.insert(key, from_bytes<std::uint64_t>(&ngram));
  }

  // NaN if it is no number. ARPA's other spelling of the logarithm of 0 is -99.
  static float logarithm(std::string_view text) {
    const float value = parse_number<float>(text).value_or(NAN);
    return value == -INFINITY ? -99 : value;
  }

  LineReader arpa_;
  KeyedFileWriter file_;
  std::string_view line_;
  std::set<std::string_view> absent_marks_{std::begin(kMarks), std::end(kMarks)};
  bool has_positive_backoff_ = false;
};

}  // namespace

LanguageModel::LanguageModel(std::string path) : file_(std::move(path), kModelFormat) {
  if (order() < 1 || order() > kHighestOrder) throw file_.damaged();
  for (const std::string_view mark : kMarks) {
    if (!find(0, hash_bytes(mark))) throw file_.damaged();
  }
}

void compile_language_model(LineReader arpa, ChunkWriter out, const Workspace& workspace) {
  ArpaCompiler(std::move(arpa), std::move(out), workspace).run();
}

}  // namespace tensaku
