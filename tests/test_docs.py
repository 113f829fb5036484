"""The manual's Python runs, page by page, and prints what its `# →` comments say."""

import re
from pathlib import Path

import pytest
from samples import CONTINUOUS

REPOSITORY = Path(__file__).parent.parent
PAGES = [
    page
    for page in [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
    if "```python" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trees.mrg").write_text(CONTINUOUS)
    code = "".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# → (.*)", code)
