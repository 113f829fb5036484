import pytest

from spacy_nccp.corpora import texts


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_an_endless_paragraph_is_cut_between_sentences(separator, tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "MAX_CHARS", 100)
    text = f"Mr. Lee fed the geese.{separator}" * 50
    (tmp_path / "text").write_text(text)
    parts = [part for source in texts.sources([tmp_path], "utf-8") for part in texts.paragraphs(source)]
    assert "".join(parts) == text.strip()
    assert all(len(part) <= 100 and part.rstrip().endswith("geese.") for part in parts)


def test_a_no_break_space_stays_in_its_token_and_that_is_said():
    with pytest.warns(UserWarning, match="no-break"):
        assert texts.tokens("1\u00a01/2 \tcups -LRB-") == ["1\u00a01/2", "cups", "("]
