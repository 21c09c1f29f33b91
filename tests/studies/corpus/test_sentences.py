import pytest
from hypothesis import given
from hypothesis import strategies as st

from studies.corpus.sentences import split_paragraphs


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_blank_lines_part_paragraphs_and_wrapped_lines_join(end):
    text = "\nDr. Ames saw the\n  harbour flood. It rose\nfast.\n \t\n\nRepairs start soon.\n"
    assert split_paragraphs(text.replace("\n", end), "en-GB") == (
        ("Dr. Ames saw the harbour flood.", "It rose fast."),
        ("Repairs start soon.",),
    )


@pytest.mark.parametrize(
    "sentences",
    [
        ("彼は「行く。」と言った。", "雨が降った。"),
        ("「本当？」って聞いた。",),
        ("「はい。」", "彼は笑った。"),
        ("「はい。」", "ところが雨が降った。"),
    ],
)
def test_a_japanese_quotation_stays_with_its_verb(sentences):
    assert split_paragraphs("".join(sentences), "ja") == (sentences,)


def test_wrapped_chinese_gains_no_space():
    assert split_paragraphs("港口被\n淹了。没有人受伤。", "zh") == (
        ("港口被淹了。", "没有人受伤。"),
    )


@given(st.text(alphabet='aB1 .?!"()\n\r\t。「」と…é😀'), st.sampled_from(["en", "ja", "de", "xx"]))
def test_only_white_space_is_lost(text, language):
    sentences = [each for paragraph in split_paragraphs(text, language) for each in paragraph]
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentences)
