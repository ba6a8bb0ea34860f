"""The memory of `tensaku correct` over a long stream of lines, which all differ.

Each is a few characters of the corpus and one more, counting through the kanji. One line in
100,000 is over the limit for a sentence, and has to come back unchanged.
"""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from threading import Thread
from typing import IO

import psutil
from inputs import examples, model_parser, positive
from timing import TENSAKU

from tensaku.text.candidates import MAX_SENTENCE_LENGTH

KANJI = [chr(code) for code in range(0x4E00, 0xA000)]
TOO_LONG = "あ" * (MAX_SENTENCE_LENGTH + 1) + "\n"
EVERY = 100_000


def lines(ends: Sequence[str], count: int) -> Iterator[str]:
    for number in range(count):
        turn, at = divmod(number, len(KANJI))
        yield f"{KANJI[at]}{ends[(turn + at) % len(ends)]}\n" if number % EVERY else TOO_LONG


def feed(pipe: IO[str], text: Iterator[str]) -> None:
    pipe.writelines(text)
    pipe.flush()


def main() -> None:
    parser = model_parser(__doc__)
    parser.add_argument("--lines", type=positive, default=1_000_000)
    parser.add_argument("--characters", type=positive, default=5, help="of the corpus, in a line")
    options = parser.parse_args()
    ends = sorted({example.source[-options.characters :] for example in examples(options.corpus)})
    command, pipe = [TENSAKU, "correct", options.model], subprocess.PIPE
    with psutil.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        # Its input stays open, so that it is still there to be measured after the last line.
        Thread(target=feed, args=(process.stdin, lines(ends, options.lines)), daemon=True).start()
        done = 0
        for done, line in enumerate(islice(process.stdout, options.lines), 1):
            if done % EVERY == 1 and line != TOO_LONG:
                sys.exit(f"line {done} is over the limit, but was changed")
            if done % max(options.lines // 10, 1) == 0:
                seconds, megabytes = sum(process.cpu_times()[:2]), process.memory_info().rss / 2**20
                print(f"{done:,} lines: {seconds:.0f} CPU s, {megabytes:.1f} MB", flush=True)
    if done < options.lines:
        sys.exit(f"the stream ended after {done:,} lines")


if __name__ == "__main__":
    main()
