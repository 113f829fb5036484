"""Reports on treebanks, on a parser's output and on its weights (thesis, chapter 5)."""
