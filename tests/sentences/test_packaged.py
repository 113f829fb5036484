"""The packaged model's sentence ends. A bar marks each place where a sentence must end."""

import pytest

KINDS = {
    "abbreviation before lower case": [
        "Bring pens, paper, etc. to the exam.",
        "We sell bread, cakes, etc. and deliver them.",
        "It costs approx. ten pounds.",
        "He moved to the U.S. in 1990.",
    ],
    "abbreviation before a name or a number": [
        "Dr. Jones met Prof. Lee at St. Mary's.",
        "Gen. Grant arrived on Jan. 5 at noon.",
        "No. 5 is missing.",
        "J. R. R. Tolkien wrote it.",
        "The crash happened about 2 a.m. Sunday near the bridge.",
        "At 9 a.m. I went to work.",
    ],
    "et al.": ["Moreau et al. found no effect of rainfall.", "Smith et al. (2004) found no effect."],
    "list within a sentence": ["The recipe has two steps: 1. boil the rice and 2. fry the onions."],
    "quotation and speaker": ['"Where is the ladder?" Nora asked.', '"Stop!" he shouted.| Nobody moved.'],
    "footnote mark": ["The mill closed in spring.[2]| Its owner moved north.", "It rained.[3][4]| The river rose."],
    "final letter, number or abbreviation": [
        "Oranges are rich in vitamin C.| They keep well.",
        "They drove to Baton Rouge, La.| They stayed a week.",
        "The results are in Table 2.| They are clear.",
        "He lives in the U.S.| His sister does not.",
        "See Appendix B.| It lists the sources.",
        "Carrots contain vitamin A.| Most children like them.",
        "The meeting ends at 5 p.m.| Please be on time.",
    ],
    "stop within parentheses": ["The horn sounded (it was loud. Nobody moved) and the boat left."],
    "list on lines": [
        "Steps:\n|1. Open the box\n|2. Remove the cable\n|3. Plug it in",
        "Ingredients\n|- two eggs\n|- a cup of flour\n|- salt",
        "To do\n|Call the bank\n|Book a dentist\n|Water the plants",
    ],
    "title on a line": [
        "My Hometown\n|My hometown is small.| It has one school.",
        "Introduction\n|This paper studies owls.| They hunt.\n|Methods\n|We watched them.",
    ],
    "hard-wrapped": [
        "The committee met on Tuesday and, after a long debate, voted to send\n"
        "Mary Ellis to London.| She left the next day."
    ],
    "stray line breaks": [
        "The ferry left the\n harbour before \n the storm arrived.",
        "They stayed until\nthe rain stopped.",
    ],
    "greeting and closing": ["Hi Priya,\n|The files are attached.\n|Regards,\n|Owen"],
    "lower case": ["the bus was late.| i walked home."],
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("kind", KINDS)
def test_sentences_end_where_a_reader_ends_them(nlp, kind, line_end):
    for marked in (text.replace("\n", line_end) for text in KINDS[kind]):
        found = [sentence.text.strip() for sentence in nlp(marked.replace("|", "")).sents]
        assert found == [sentence.strip() for sentence in marked.split("|")]
