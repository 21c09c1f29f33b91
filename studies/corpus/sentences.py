"""Plain text to paragraphs of sentences."""

import re

from studies.corpus.cjk_sentences import HAS_CJK, split_cjk

BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\u2029")
LINE_END = re.compile("\r\n|[\r\x0b\x0c\x85\u2028]")
# Scripts that put no space between words, so that a wrapped line is joined without one.
UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")


def split_paragraphs(text: str, language: str) -> tuple[tuple[str, ...], ...]:
    """Blank lines part paragraphs; a single line break is a wrapped line."""
    paragraphs = (_unwrap(block) for block in BLANK_LINE.split(LINE_END.sub("\n", text)))
    code = language.split("-")[0].lower()
    return tuple(_split_sentences(paragraph, code) for paragraph in paragraphs if paragraph)


def _unwrap(block: str) -> str:
    pieces: list[str] = []
    for line in filter(None, map(str.strip, block.split("\n"))):
        if pieces and not (UNSPACED.match(pieces[-1][-1]) and UNSPACED.match(line)):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)


def _split_sentences(paragraph: str, code: str) -> tuple[str, ...]:
    # Whatever language the study states, a paragraph that ends so is in Chinese or Japanese.
    marked = paragraph.rstrip("」』”").endswith("。")
    if marked or (code in ("ja", "zh") and HAS_CJK.search(paragraph)):
        sentences = list(split_cjk(paragraph))
    else:
        import sentencex

        sentences = sentencex.segment(code, paragraph)
    return tuple(filter(None, map(str.strip, sentences)))
