import unicodedata
import zlib
from itertools import pairwise

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from lexsmith import InputError
from lexsmith.core.task import Head, Task
from lexsmith.evaluation.calibration import fit_rule
from lexsmith.learners.vocabulary import word_reader
from lexsmith.runtime.decisions import Rule, parse_base_rates, rules_at
from lexsmith.runtime.stems import hashed_stems, stems
from lexsmith.runtime.tokens import Reader, Windowing, ngram_keys

WORDS = [str(number) for number in range(60)]
TOKENIZER = Tokenizer(models.WordLevel({word: int(word) for word in WORDS}, "0"))
TOKENIZER.pre_tokenizer = pre_tokenizers.Whitespace()


@given(st.lists(st.integers(1, 60), min_size=1, max_size=5), st.integers(1, 12), st.integers(0, 10))
def test_windows_cover_every_token_of_their_own_text(lengths, window, slack):
    reader = Reader(
        TOKENIZER, Windowing(window + slack, window, before=(900,), after=(901, 902), padding=903)
    )
    windows = reader.windows([" ".join(WORDS[:length]) for length in lengths])
    ids, mask = windows.padded(np.arange(windows.first[-1]))
    assert (ids[mask == 0] == 903).all()
    for text, length in enumerate(lengths):
        rows = [ids[i][mask[i] == 1].tolist() for i in range(windows.first[text], windows.first[text + 1])]
        assert all(
            row[0] == 900 and row[-2:] == [901, 902] and len(row) - 3 <= window + slack for row in rows
        )
        assert {TOKENIZER.id_to_token(token) for row in rows for token in row[1:-2]} == set(WORDS[:length])


@given(st.lists(st.integers(0, 5), min_size=1, max_size=12), st.integers(0, 4))
def test_each_ngram_counts_once_and_padding_never(tokens, padding):
    keys = ngram_keys(np.array([tokens + [3] * padding]), np.array([[1] * len(tokens) + [0] * padding]))
    assert np.count_nonzero(keys) == len(set(tokens)) + len(set(pairwise(tokens)))


def test_words_are_cut_into_stems_and_chinese_into_characters():
    text = "Overruled：盗窃Ａ 302"
    assert stems(text) == ["overru", "led", ":", "盗", "窃", "a", "302"]


@pytest.mark.parametrize(("always", "expected"), [(True, [["b"], ["a", "b"]]), (False, [[], ["a", "b"]])])
def test_a_multi_label_row_with_every_score_low(always, expected):
    rule = Rule(1.0, (0, 0), (0.5, 0.3), (0.5, 0.5), always)
    scores = np.array([[-3.0, -3.0], [1.0, -0.5]])
    assert rule.apply(scores, Head("h", ("a", "b"), multi_label=True)).decisions() == expected


@pytest.mark.parametrize("statement", ["0.02", "2%", "YES=0.02", "h:no=0.98"])
def test_probabilities_follow_the_base_rate(statement):
    head = Head("h", ("no", "yes"), positive="yes")
    rule = rules_at(
        parse_base_rates([statement]), {"h": Rule(1.0, (0, 0), (0.5, 0.5), (0.5, 0.5))}, Task((head,))
    )
    probabilities = rule["h"].probabilities(np.log([[0.5, 0.5], [0.1, 0.9]]), head)
    assert probabilities[:, 1] == pytest.approx([0.02, 0.9 * 0.02 / (0.9 * 0.02 + 0.1 * 0.98)])


@pytest.mark.parametrize("statements", [["2"], ["nan"], ["many"], ["maybe=0.1"], ["yes=0.3", "no=0.3"]])
def test_impossible_base_rates(statements):
    task = Task((Head("h", ("no", "yes"), positive="yes"),))
    with pytest.raises(InputError):
        rules_at(parse_base_rates(statements), {"h": Rule(1.0, (0, 0), (0.5, 0.5), (0.5, 0.5))}, task)


@given(
    st.lists(
        st.lists(st.text(max_size=6) | st.sampled_from(["ΟΔΟΣ", "ﬁn", "\u0301e", "Overruled,"])).map(" ".join)
    )
)
def test_each_stem_has_the_id_that_saved_models_expect_however_the_text_is_spaced(texts):
    texts = [*texts, " " * 200]
    expected = [[zlib.crc32(stem.encode()) % 2**18 for stem in stems(text)] or [0] for text in texts]
    ids, lengths = word_reader(texts).tokenising.ids(texts)
    assert (ids.tolist(), lengths.tolist()) == (
        [i for row in expected for i in row],
        list(map(len, expected)),
    )


@given(st.lists(st.text("abcéЖ盗12 .\n") | st.text().filter(str.isascii)), st.sampled_from([5, 6]))
def test_stems_are_cut_as_format_3_and_later_folders_expect(texts, letters):
    pattern = regex.compile(rf"[[\p{{L}}\p{{M}}]--\p{{Han}}]{{1,{letters}}}|\d+|\S", regex.V1)
    texts = [*texts, "Protestants Bundesverfassungsgericht 12345678901 ответственность"]
    expected = [pattern.findall(unicodedata.normalize("NFKC", text).lower()) for text in texts]
    hashes, counts = hashed_stems(texts, letters)
    assert hashes.tolist() == [zlib.crc32(stem.encode()) for row in expected for stem in row]
    assert counts.tolist() == list(map(len, expected))


def test_a_faith_shares_no_stem_with_a_verb():
    assert not set(stems("Protestant")) & set(stems("protect protected protection"))


def test_rivalry_is_learnt_where_a_texts_scores_rise_and_fall_together():
    random, head = np.random.default_rng(0), Head("tags", tuple("abcdef"), multi_label=True)
    truth = np.eye(6, dtype=bool)[random.integers(6, size=600)]
    scores = 2 * truth + random.normal(size=truth.shape) * 0.5 + random.normal(size=(600, 1))
    rule = fit_rule(scores, truth, head, always_a_label=True)
    assert rule.rivalry > 0.5 * rule.scale
    assert (rule.apply(scores, head).chosen == truth).all(axis=1).mean() > 0.85


def test_curled_and_straight_punctuation_are_the_same_tokens():
    straight, curled = 'the "buyer\'s" risk - all', "the “buyer’s” risk — all"
    for seen in (straight, curled):
        reader = word_reader([seen])
        assert reader.windows([straight]).ids.tolist() == reader.windows([curled]).ids.tolist()
