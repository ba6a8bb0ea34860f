// From an aligned corpus to Moses's tables: read, extract, tally, score.
#include <nanobind/nanobind.h>

#include "extraction/corpus_reader.hpp"
#include "extraction/score.hpp"

namespace tensaku {
namespace {

// Reads the text once, counting word pairs and leaving the corpus as numbers in a spool.
void read_corpus(CorpusReader& reader, Lexicon& lexicon, Spool& corpus) {
  std::string record;
  for (SentencePair pair; reader.next(pair);) {
    lexicon.count(pair);
    pair.encode(record);
    corpus.add(record);
  }
  lexicon.estimate(reader.vocabulary().size());
  corpus.rewind();
}

std::uint64_t build_tables(nb::handle source, nb::handle target, nb::handle alignment,
                           nb::handle direct_lexicon, nb::handle inverse_lexicon,
                           nb::handle phrase_table, nb::handle reordering_table,
                           std::size_t max_length, nb::bytes folder, std::size_t memory_bytes,
                           std::size_t threads) {
  if (max_length < 1 || max_length > kLongestPhrase) {
    throw Error("max_phrase_length must be from 1 to " + std::to_string(kLongestPhrase));
  }
  const Workspace workspace{folder.c_str(), memory_bytes, threads};
  CorpusReader reader{LineReader(source), LineReader(target), LineReader(alignment)};
  ChunkWriter direct(direct_lexicon), inverse(inverse_lexicon);
  ChunkWriter phrases(phrase_table), reordering(reordering_table);
  const nb::gil_scoped_release released;

  Lexicon lexicon;
  Spool corpus(workspace.folder);
  read_corpus(reader, lexicon, corpus);
  lexicon.write(kDirect, reader.vocabulary(), direct);
  lexicon.write(kInverse, reader.vocabulary(), inverse);
  const PhraseCode code(reader.vocabulary());
  Merge tallies = tally(extract(corpus, code, max_length, workspace), code, workspace);
  return score(std::move(tallies), code, reader.vocabulary(), lexicon, phrases, reordering);
}

}  // namespace
}  // namespace tensaku

NB_MODULE(extraction, m) {
  using namespace nanobind::literals;
  tensaku::translate_errors();
  m.def("build_tables", &tensaku::build_tables, "source"_a, "target"_a, "alignment"_a,
        "direct_lexicon"_a, "inverse_lexicon"_a, "phrase_table"_a, "reordering_table"_a,
        "max_length"_a, "folder"_a, "memory_bytes"_a, "threads"_a,
        "Read three binary files and write four. Returns the number of phrase pairs.");
}
