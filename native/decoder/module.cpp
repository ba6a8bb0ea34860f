// The phrase-based decoder, and the compilers of the files that it reads.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "decoder/decoder.hpp"
#include "decoder/interruption.hpp"
#include "support/vocabulary.hpp"

namespace tensaku {
namespace {

struct Model {
  Model(nb::bytes tables_path, nb::bytes lm_path)
      : table(tables_path.c_str()), lm(lm_path.c_str()) {}

  PhraseTable table;
  LanguageModel lm;
};

// Calls body(decoder, index) for each index below `count`, without the GIL.
template <class Body>
void for_each_sentence(const Model& model, const Settings& settings, std::size_t count,
                       std::size_t threads, Body&& body) {
  Interruption interruption;
  const auto checkpoint = [&] { interruption.check(); };
  std::vector<std::optional<Decoder>> decoders(std::max<std::size_t>(std::min(threads, count), 1));
  parallel_for(count, decoders.size(), [&](std::size_t index, std::size_t worker) {
    auto& decoder = decoders[worker];
    if (!decoder) decoder.emplace(model.table, model.lm, settings, checkpoint);
    try {
      body(*decoder, index);
    } catch (const Interruption::Stopped&) {
      // The calling thread reports it.
    }
  });
}

nb::tuple to_python(const std::vector<Output>& outputs) {
  nb::list texts, scores;
  std::string features;
  for (const Output& output : outputs) {
    texts.append(nb::bytes(output.text.data(), output.text.size()));
    scores.append(output.score);
    features.append(bytes_of(output.features));
  }
  return nb::make_tuple(texts, scores, nb::bytes(features.data(), features.size()));
}

nb::list decode(const Model& model, const Settings& settings,
                const std::vector<std::string>& sentences, std::size_t count, bool ignore_spaces,
                std::size_t threads) {
  std::vector<std::vector<Output>> lists(sentences.size());
  for_each_sentence(model, settings, lists.size(), threads, [&](Decoder& decoder, std::size_t at) {
    lists[at] = decoder.decode(sentences[at], count, ignore_spaces);
  });
  nb::list result;
  for (const auto& outputs : lists) result.append(to_python(outputs));
  return result;
}

std::vector<double> force(const Model& model, const Settings& settings,
                          const std::vector<std::string>& sentences,
                          const std::vector<std::string>& corrections, std::size_t threads) {
  if (sentences.size() != corrections.size()) throw nb::value_error("one correction a sentence");
  std::vector<double> scores(sentences.size());
  for_each_sentence(model, settings, scores.size(), threads, [&](Decoder& decoder, std::size_t at) {
    scores[at] = decoder.force(sentences[at], corrections[at]);
  });
  return scores;
}

std::vector<double> score_lines(const LanguageModel& model, const std::vector<std::string>& lines) {
  LmAutomaton automaton(model);
  std::vector<double> scores;
  for (const std::string& line : lines) {
    double score = 0;
    LmAutomaton::State state = automaton.start();
    for_each_token(line, [&](std::string_view token) {
      const LmAutomaton::Step step = automaton.step(state, automaton.word(token));
      score += step.score;
      state = step.next;
    });
    scores.push_back(score + automaton.end_score(state));
  }
  return scores;
}

void make_settings(Settings* settings, const Features& weights, long distortion_limit,
                   std::size_t stack, double beam_threshold, std::size_t table_limit) {
  if (stack == 0 || table_limit == 0) throw nb::value_error("a limit of 0 leaves no hypothesis");
  Limits limits{std::nullopt, stack, -std::log(beam_threshold)};
  if (distortion_limit >= 0) limits.distortion = distortion_limit;
  new (settings) Settings{weights, limits, table_limit};
}

void write_tables(nb::handle phrases, nb::handle reordering, nb::handle out, nb::bytes folder,
                  std::size_t memory_bytes, std::size_t phrase_scores) {
  if (phrase_scores < 1 || phrase_scores > kPhraseScores) throw nb::value_error("phrase_scores");
  std::optional<LineReader> orientations;
  if (!reordering.is_none()) orientations.emplace(reordering);
  compile_tables(LineReader(phrases), std::move(orientations), ChunkWriter(out),
                 {folder.c_str(), memory_bytes, 1}, phrase_scores);
}

void write_language_model(nb::handle arpa, nb::handle out, nb::bytes folder,
                          std::size_t memory_bytes) {
  compile_language_model(LineReader(arpa), ChunkWriter(out), {folder.c_str(), memory_bytes, 1});
}

}  // namespace
}  // namespace tensaku

NB_MODULE(decoder, m) {
  using namespace nanobind::literals;
  using namespace tensaku;
  translate_errors();
  m.attr("PHRASE_SCORES") = kPhraseScores;
  m.def("compile_tables", &write_tables, "phrases"_a, "reordering"_a.none(), "out"_a, "folder"_a,
        "memory_bytes"_a, "phrase_scores"_a);
  m.def("compile_language_model", &write_language_model, "arpa"_a, "out"_a, "folder"_a,
        "memory_bytes"_a);
  nb::class_<Settings>(m, "Settings")
      .def("__init__", &make_settings, "weights"_a, "distortion_limit"_a, "stack"_a,
           "beam_threshold"_a, "table_limit"_a);
  nb::class_<LanguageModel>(m, "LanguageModel")
      .def(
          "__init__", [](LanguageModel* lm, nb::bytes path) { new (lm) LanguageModel(path.c_str()); },
          "path"_a)
      .def("score", &score_lines, "lines"_a, "The natural logarithm of each line's probability.");
  nb::class_<Model>(m, "Model")
      .def(nb::init<nb::bytes, nb::bytes>(), "tables"_a, "language_model"_a)
      .def("decode", &decode, "settings"_a, "sentences"_a, "count"_a, "ignore_spaces"_a,
           "threads"_a, "For each sentence: its outputs' texts, scores and features as doubles.")
      .def("force", &force, "settings"_a, "sentences"_a, "corrections"_a, "threads"_a);
}
