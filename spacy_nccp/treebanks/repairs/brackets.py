"""In MASC and CRAFT, brackets often hang wherever they fell. A pair should be sisters."""

from ...trees.draft import Draft
from ...trees.pairs import bracket_pairs
from .editing import category, insert, is_mark, overt_words

_HOLDERS = ("PRN", "LST")  # these take their brackets in, and other phrases stand between them


def attach_brackets(wrapper: Draft) -> None:
    """A pair that cuts across the phrases stays as it is."""
    words = overt_words(wrapper)
    for start, end in bracket_pairs([leaf.word or "" for leaf in words]):
        # Punctuation just inside a bracket may hang as wrongly as the bracket, and then goes with it.
        inner = [i for i in range(start + 1, end) if not is_mark(words[i]) or words[i].label in ("-LRB-", "-RRB-")]
        candidates = [(start + 1, end - 1), (inner[0], inner[-1])] if inner else []
        for first, last in candidates:
            if _enclose(words[start:first], words[first : last + 1], words[last + 1 : end + 1]):
                break


def _enclose(before: list[Draft], content: list[Draft], after: list[Draft]) -> bool:
    """Make the marks `before` and `after` sisters of the phrases that hold exactly the content, if there are such."""
    marks = {*before, *after}

    def words_of(drafts: list[Draft]) -> list[Draft]:
        return [word for draft in drafts for word in overt_words(draft) if word not in marks]

    above_last = set(content[-1].ancestors())
    host = next(draft for draft in content[0].ancestors() if draft in above_last)
    while words_of([host]) == content and category(host) not in _HOLDERS and host.parent and host.parent.parent:
        host = host.parent
    held = [child for child in host.children if set(content) & set(overt_words(child))]
    if words_of(held) != content:
        return False
    for mark in marks:
        mark.detach()
    insert(host, host.children.index(held[0]), before)
    insert(host, host.children.index(held[-1]) + 1, after)
    return True
