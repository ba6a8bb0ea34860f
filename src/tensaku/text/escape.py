"""Keep users' text clear of the marks that Moses, GIZA++, fairseq and the subword tools reserve.

Normalised text holds no full-width ASCII, so those forms are free to stand in for reserved
characters. One character becomes one character: lengths hold, and no subword splits an escape.
"""

_RESERVED = "|<>[]@*&▁"
_STAND_INS = "｜＜＞［］＠＊＆＿"
# Whole words with a meaning in GIZA++'s files, the lexical tables or fairseq's dictionaries.
_WORDS = {"NULL": "ＮULL", "UNK": "ＵNK", "madeupword": "ｍadeupword", "#fairseq": "＃fairseq"}
_ESCAPE = str.maketrans(_RESERVED, _STAND_INS)
_UNESCAPE = str.maketrans(
    _STAND_INS + "".join(escaped[0] for escaped in _WORDS.values()),
    _RESERVED + "".join(word[0] for word in _WORDS),
)


def escape(text: str) -> str:
    """Make normalised text, a token or a line of tokens, safe in any toolkit's file."""
    text = text.translate(_ESCAPE)
    for word, escaped in _WORDS.items():
        text = text.replace(word, escaped)
    return text


def unescape(text: str) -> str:
    return text.translate(_UNESCAPE)
