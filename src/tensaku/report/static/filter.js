// Which sentences pass the browser's filters. browser.py describes the data.

const isMade = (edit) => edit.outcome !== "fn";
const fold = (text) => text.normalize("NFKC").toLowerCase();

const SENTENCE_OUTCOMES = {
  solved: ({ edits }) => edits.length > 0 && edits.every((edit) => edit.outcome === "tp"),
  unchanged: ({ edits }) => !edits.some(isMade),
  disputed: (_, sentence) => new Set(sentence.outputs.map(({ text }) => text)).size > 1,
};

function unpack([source, references, outputs], index) {
  const edits = (packed) =>
    packed.map(([start, end, text, type, outcome]) => ({ start, end, text, type, outcome }));
  return {
    number: index + 1,
    source,
    references: references.map(([text, packed]) => ({ text, edits: edits(packed) })),
    outputs: outputs.map(([text, packed, systems]) => ({ text, edits: edits(packed), systems })),
  };
}

function outputsOf(sentence, system) {
  return sentence.outputs.filter((output) => !system || output.systems.includes(system));
}

function hasText(sentence, { query, system }) {
  const lines = [...sentence.references, ...outputsOf(sentence, system)];
  const text = fold([sentence.source, ...lines.map((line) => line.text)].join("\n"));
  return fold(query).split(/\s+/).every((word) => text.includes(word));
}

// A type and an edit's outcome must hold for the same edit: "a particle was missed".
function hasOutcome(sentence, { system, type, outcome }) {
  const outputs = outputsOf(sentence, system);
  const typed = (edit) => !type || edit.type === type;
  if (!outcome) {
    const lines = system ? outputs : [...sentence.references, ...outputs];
    return !type || lines.some((line) => line.edits.some(typed));
  }
  const whole = SENTENCE_OUTCOMES[outcome];
  return outputs.some((output) =>
    whole
      ? whole(output, sentence) && (!type || output.edits.some(typed))
      : output.edits.some((edit) => edit.outcome === outcome && typed(edit)),
  );
}

function select(sentences, filters) {
  return sentences.filter(
    (sentence) => hasOutcome(sentence, filters) && (!filters.query || hasText(sentence, filters)),
  );
}
