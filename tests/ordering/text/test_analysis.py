import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordering.text import analyser_for
from ordering.text.analyser import split_words
from ordering.text.analysis import Analysis, digest_of
from ordering.text.features import content_words
from ordering.text.transitions import count_analysed_pairs, count_pairs

PIECES = ["The", "storms", "hit", "US", "1,5", "n't", "“", "港", "é", "\u0301", "\ud800", *" \n\0."]
sentences = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
passages = st.lists(st.lists(sentences, max_size=4).map(tuple), max_size=4)


def analysis_by(analyser):
    return Analysis(lambda passage: [*map(analyser.tokens, passage)], has_word_classes=True)


@pytest.mark.parametrize("language", ["en", "zh"])
@given(passages)
def test_what_is_unpacked_is_what_the_analyser_gave(language, passages):
    analyser, again = analyser_for(language), Analysis(pytest.fail, has_word_classes=True)
    again.unpack(passages, analysis_by(analyser).pack(passages))
    text = [sentence for passage in passages for sentence in passage][::-1]
    assert [again.tokens(each) for each in text] == [analyser.tokens(each) for each in text]
    sets = again.content_sets(again.of_sentences(text, passages))
    assert again.spelt(sets) == [content_words(analyser, each) for each in text]


@given(sentences)
def test_reading_by_chunks_finds_the_words_of_the_whole_sentence(sentence):
    analyser = analyser_for("en")
    words = enumerate(split_words(sentence))
    assert analyser.tokens(sentence) == tuple(analyser.read_word(word, not n) for n, word in words)


@given(passages)
def test_pairs_are_counted_and_numbered_as_from_sets_of_words(passages):
    analyser = analyser_for("en")
    plain = count_pairs([*map(analyser.nouns_and_verbs, each)] for each in passages)
    np.testing.assert_equal(
        vars(count_analysed_pairs(analysis_by(analyser), passages)), vars(plain)
    )


def test_the_digest_tells_apart_splits_of_one_text_and_analysers():
    splits = [[("ab", "c")], [("a", "bc")], [("ab",), ("c",)], [("ab", "d")]]
    assert len({digest_of(each, edition) for each in splits for edition in "12"}) == 8
