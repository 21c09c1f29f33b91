"""Times training the transition model on generated articles, beside a plain Counter.

    python benchmarks/transitions.py [--articles 100000] [--baseline-articles 2000]

Each measurement runs in a new process, and covers reading the JSON Lines, splitting sentences,
English analysis and counting. Ordinate's also covers smoothing and packing the model for storage.
Peak memory is not shown on Windows.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from ordering.text import analyser_for
from ordering.text.analyser import stop_words
from ordering.text.background import pack_background, read_corpus
from studies.corpus.text.sentences import split_paragraphs

VOCABULARY = 300_000
SENTENCES_PER_ARTICLE = 25
WORDS_PER_SENTENCE = 22
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def generate(path: Path, articles: int) -> None:
    """Words follow Zipf's law: English stop words first, then invented nouns and verbs.

    They are drawn independently, which gives more distinct pairs than real text does.
    """
    draw = np.random.default_rng(0)
    invented = draw.permutation(["".join(parts) for parts in product(SYLLABLES, repeat=3)])
    words = np.array([*sorted(stop_words("en")), *invented.tolist()][:VOCABULARY], dtype=object)
    shares = np.cumsum(1 / np.arange(1, VOCABULARY + 1))
    with path.open("w", encoding="utf-8") as file:
        for _ in range(articles):
            lengths = draw.poisson(WORDS_PER_SENTENCE - 1, draw.poisson(SENTENCES_PER_ARTICLE)) + 1
            drawn = words[np.searchsorted(shares, draw.random(lengths.sum()) * shares[-1])].tolist()
            bounds = pairwise([0, *np.cumsum(lengths).tolist()])
            text = " ".join(" ".join(drawn[a:b]).capitalize() + "." for a, b in bounds)
            print(json.dumps({"text": text}), file=file)


def ordinate(path: Path) -> str:
    corpus = read_corpus(path, language="en")
    corpus.transitions.probabilities(["any"], ["word"])
    pairs, stored = corpus.pairs, len(pack_background(corpus)) / 1e6
    return (
        f"{pairs.as_first.sum():,.0f} pairs; kept {pairs.counts.size:,} distinct ones, "
        f"seen {pairs.least_count} times or more; {stored:.0f} MB stored"
    )


def counter(path: Path) -> str:
    analyser, counts = analyser_for("en"), Counter[tuple[str, str]]()
    with path.open(encoding="utf-8") as file:
        for line in file:
            paragraphs = split_paragraphs(json.loads(line)["text"], "en")
            sentences = [analyser.nouns_and_verbs(s) for p in paragraphs for s in p]
            for before, after in pairwise(sentences):
                counts.update(product(before, after))
    return f"{counts.total():,} pairs; kept {len(counts):,} distinct ones"


SIDES = {"ordinate": ordinate, "counter": counter}


def peak_memory() -> str:
    if sys.platform == "win32":
        return "?"
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{peak * (1 if sys.platform == 'darwin' else 1024) / 1e6:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--baseline-articles", type=int, default=2_000)
    parser.add_argument("--side", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        start = time.perf_counter()
        outcome = SIDES[options.side[0]](Path(options.side[1]))
        times = f"{time.process_time():.1f} s CPU, {time.perf_counter() - start:.1f} s elapsed"
        print(f"{times}, peak {peak_memory()} MB; {outcome}")
        return
    small = min(options.articles, options.baseline_articles)
    plan = {options.articles: ["ordinate"], small: list(SIDES)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "articles.jsonl"
        for articles, sides in sorted(plan.items()):
            generate(path, articles)
            print(f"{articles:,} articles, {path.stat().st_size / 1e6:,.0f} MB", flush=True)
            for side in sides:
                print(f"  {side}: ", end="", flush=True)
                subprocess.run([sys.executable, __file__, "--side", side, str(path)], check=True)


if __name__ == "__main__":
    main()
