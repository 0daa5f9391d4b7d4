"""The benchmark's written answers: every disguised copy is listed, and no independent pair is."""

from functools import partial

import pytest

from mutagrade.languages.registry import LANGUAGES
from mutagrade.similarity.corpus import Corpus
from mutagrade.similarity.languages import tokens_of
from mutagrade.similarity.ranking import pairs
from support import ROOT


@pytest.mark.parametrize("language", LANGUAGES)
def test_only_the_copy_is_listed(language, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks.copies.disguises import DISGUISES, answers

    written, tokens = answers(language), partial(tokens_of, language)
    for place, answer in enumerate(written):
        assert DISGUISES["those three"](answer).text != answer.text
        for disguise in DISGUISES.values():
            works = [[tokens({"": one.source})[""].words] for one in [*written, disguise(answer)]]
            assert [pair[:2] for pair in pairs(Corpus(works), range(len(works)))] == [(place, len(written))]
