"""Lang-8's own corrections of the sentences of an evaluation corpus."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from tensaku.corpus.example import Example
from tensaku.corpus.filters import match_key
from tensaku.errors import input_error

logger = logging.getLogger(__name__)


def recover(examples: Iterable[Example], lang8: Iterable[Example], name: str) -> Iterator[Example]:
    """Each example with Lang-8's corrections. One that Lang-8 lacks is left out, with a warning."""
    sources = [example.source for example in examples]
    found = _best_matches({match_key(source) for source in sources}, lang8)
    if not found:
        raise input_error(name, None, "holds none of the sentences that `corrections_from` seeks")
    if missing := [source for source in sources if match_key(source) not in found]:
        message = "%s lacks %d of %d sentences, which are left out; the first is %s"
        logger.warning(message, name, len(missing), len(sources), missing[0])
    for source in sources:
        if match := found.get(match_key(source)):
            # An uncorrected sentence stays as this corpus types it, blanks and widths included.
            corrections = (source if text == match.source else text for text in match.corrections)
            yield Example(source, tuple(corrections))


def _best_matches(keys: set[str], lang8: Iterable[Example]) -> dict[str, Example]:
    """Many learners write the same short sentence: trust the journal with most of those sought."""
    matches: dict[str, dict[str | None, Example]] = {}
    for example in lang8:
        if (key := match_key(example.source)) in keys:
            matches.setdefault(key, {}).setdefault(example.journal, example)
    votes = Counter(journal for journals in matches.values() for journal in journals)
    return {key: found[max(found, key=votes.__getitem__)] for key, found in matches.items()}
