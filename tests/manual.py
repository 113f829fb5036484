"""The examples in the README and the manual."""

import re
from pathlib import Path

REPOSITORY = Path(__file__).parent.parent


def examples(language):
    """Each page's code in one piece, by the page's name."""
    pages = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
    found = {page.name: re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL) for page in pages}
    return {name: "".join(blocks) for name, blocks in found.items() if blocks}
