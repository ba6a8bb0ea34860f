# Koyama et al. (2020) with its own toolkits, at its sizes. docs/paper.md walks through it.
# Put your copies of the corpora, Moses and GIZA++ at these paths, or change them.
data:
  train:
    - path: corpora/lang-8-20111007-L1-v2.dat
      exclude_journals: corpora/tec-jl-journals.txt
  # The paper gives the sizes of dev and test, but not which sentences they hold.
  dev: {path: corpora/tec-jl.src, lines: 1-806}
  test:
    tec-jl: {path: corpora/tec-jl.src, lines: 807-1469}
    lang-8:
      path: corpora/tec-jl.src
      lines: 807-1469
      corrections_from: corpora/lang-8-20111007-L1-v2.dat
  monolingual:
    - {path: corpora/bccwj, format: bccwj}

dictionary: unidic
nmt: {engine: fairseq, size: paper, max_epochs: 100}
smt: {engine: moses, moses_root: tools/mosesdecoder, giza_bin: tools/giza}
