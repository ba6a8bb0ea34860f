"""The error types. Their names are public: `correct --json` prints them."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class ErrorType:
    label: str
    category: str  # as in Table 4 of Koyama et al. (2020)


TYPES: Mapping[str, ErrorType] = {
    "particle": ErrorType("Particle", "Lexical choice"),
    "verb": ErrorType("Verb", "Lexical choice"),
    "noun": ErrorType("Noun", "Lexical choice"),
    "adjective": ErrorType("Adjective", "Lexical choice"),
    "adverb": ErrorType("Adverb", "Lexical choice"),
    "auxiliary": ErrorType("Auxiliary verb", "Lexical choice"),
    "conjunction": ErrorType("Conjunction", "Lexical choice"),
    "adnominal": ErrorType("Adnominal", "Lexical choice"),
    "demonstrative": ErrorType("Demonstrative", "Lexical choice"),
    "omitted-word": ErrorType("Omitted word", "Excess or deficiency"),
    "redundant-word": ErrorType("Redundant word", "Excess or deficiency"),
    "abbreviation": ErrorType("Abbreviation", "Excess or deficiency"),
    "typo": ErrorType("Typo", "Notation"),
    "orthography": ErrorType("Orthography", "Notation"),
    "transliteration": ErrorType("Transliteration", "Notation"),
    "aspect": ErrorType("Aspect", "Verb usage"),
    "tense": ErrorType("Tense", "Verb usage"),
    "conjugation": ErrorType("Conjugation", "Verb usage"),
    "euphony": ErrorType("Euphony", "Verb usage"),
    "style": ErrorType("Formal/casual", "Whole sentence"),
    "connection": ErrorType("Connection", "Whole sentence"),
    "punctuation": ErrorType("Punctuation", "Whole sentence"),
    "word-order": ErrorType("Word order", "Whole sentence"),
    "other": ErrorType("Other", "Other"),
}
