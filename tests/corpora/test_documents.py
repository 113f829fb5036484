import bz2
import errno
import gzip
import lzma
import re
import sys
import zipfile
from compression import zstd

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from spacy_nccp import NccpError, compression
from spacy_nccp.corpora import documents, texts
from spacy_nccp.corpora.documents import html, markdown, read_all_or_none, word

MARKDOWN = """---
title: Front matter
---
# The *old* ferry

It left `the_code()` at [noon](http://example.org/a.b "a. title").
We waited &amp; sang\\*.[^1] ![a picture](x.png)

- [x] one item
- another
  1. nested

> Quoted over
> two lines.

```python
fenced = 1
```

    indented = 2

| Name | Says |
|---|---|
| Owls | ~~no~~ <b>yes</b> <code>x</code> |

<div>In <i>HTML</i><script>alert(1)</script></div>

<!-- a comment -->
[^1]: A note.
"""
HTML = """<!doctype html><html><head><title>Tab</title><style>p { color: red }</style>
<body><h1 title="The old ferry">The <em>old</em> ferry</h1>
<p>It left <code>the_code()</code> at <a href="a.b">noon</a>.
   We waited &amp; sang&#42;.
<ul><li>one item<li>another<ol><li>nested</ol></ul>
<pre>fenced = <b>1</b></pre><!-- a comment --><script>if (a < b) alert("<p>")</script>
<table><tr><th>Name<th>Says<tr><td>Owls<td>1 < 2&nbsp;or R&D</table>
<svg><svg></svg><text>a label</text></svg>
First line<br>second line<br><br>After <code>never closed<p>The end &hellip;"""
START = ["The old ferry", "It left at noon. We waited & sang*.", "one item", "another", "nested"]
EXPECTED = {
    "a.md": (MARKDOWN, [*START, "Quoted over two lines.", "Name", "Says", "Owls", "no yes", "In HTML", "A note."]),
    "a.html": (HTML, [*START, "Name", "Says", "Owls", "1 < 2 or R&D", "First line\nsecond line", "After", "The end …"]),
}


def read(path, encoding="utf-8"):
    return list(read_all_or_none(path, encoding))


def prose(path):
    return [passage.text for passage in read(path)]


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("saved_on_windows", [False, True])
def test_mark_up_is_left_out_and_every_word_keeps_its_place(name, saved_on_windows, tmp_path):
    text, paragraphs = EXPECTED[name]
    path = tmp_path / (name.upper() if saved_on_windows else name)
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig") if saved_on_windows else text.encode())
    assert prose(path) == paragraphs
    for passage in read(path):
        for match in re.finditer(r"\w+", passage.text):
            _, line, start, end = passage.origin(*match.span())
            assert (text[start:end], line) == (match[0], text.count("\n", 0, start) + 1)


@pytest.mark.parametrize(
    ("reader", "text", "stretch"),
    [
        (markdown, "- See [the map](a.b/c_(d).png).", "See [the map](a.b/c_(d).png)."),
        (markdown, "&ldquo;Go `.` on.&rdquo;\n", "&ldquo;Go `.` on.&rdquo;"),
        (markdown, "> <div>\n> Owls hunt.\n> </div>", "Owls hunt."),
        (html, '<p id="Go">Go <b>on</b>&hellip;</p>', "Go <b>on</b>&hellip;"),
    ],
)
def test_a_place_spans_the_mark_up_inside_it(reader, text, stretch):
    (passage,) = reader.read(text, "a")
    assert text[passage.origin().start_char : passage.origin().end_char] == stretch


PARTS = "a b. \n \n\n <p> </p> <code> <br> < > & &lt; &# * ` [ ]( ) ![ [^1] | - # \\ <![ <!-- --- \0".split(" ")


@given(st.lists(st.sampled_from([*PARTS, " "]), max_size=30).map("".join), st.sampled_from([html, markdown]))
def test_any_text_gives_places_inside_the_file_or_our_error(text, reader):
    try:
        passages = reader.read(text, "a")
    except NccpError as error:
        assert "bad HTML" in str(error)
    else:
        assert all(0 <= one.origin().start_char <= one.origin().end_char <= len(text) for one in passages)


def test_a_long_paragraph_is_cut_and_keeps_its_places(tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "MAX_CHARS", 50)
    text = "<p>" + "The <b>geese</b> waited.\n" * 9
    (tmp_path / "a.html").write_text(text)
    starts = [passage.origin()[1:3] for passage in read(tmp_path / "a.html")]
    assert starts == [(line + 1, 3 + 25 * line) for line in range(0, 9, 2)]


def test_a_word_document(tmp_path):
    document = docx.Document()
    document.add_heading("The old ferry")
    document.add_paragraph("")
    paragraph = document.add_paragraph("It le")
    paragraph.add_run("ft").bold = True
    paragraph.add_run(" secretly").font.hidden = True
    for change in ("<w:del {}><w:r><w:t> late</w:t></w:r></w:del>", "<w:ins {}><w:r><w:t> early.</w:t></w:r></w:ins>"):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_paragraph("one item", style="List Bullet")
    document.add_paragraph("x = 1", style=document.styles.add_style("Source Code", 1))
    row = document.add_table(1, 3).rows[0].cells
    row[0].merge(row[1]).text, row[2].text = "Merged", "Cell"
    box = "<w:p><w:r><w:t>Boxed</w:t></w:r></w:p>"
    compatibility = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    document.add_paragraph("Last")._p.append(parse_xml(f"<w:r {nsdecls('w')} {compatibility}>{both}</w:r>"))
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote>{box.replace('Boxed', 'A note.')}</w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(tmp_path / "a.docx")
    expected = ["The old ferry", "It left early.", "one item", "Merged", "Cell", "Last", "Boxed", "A note."]
    assert prose(tmp_path / "a.docx") == expected
    assert read(tmp_path / "a.docx")[1].origin()[1:] == (3, 15, 29)


@pytest.mark.parametrize(("suffix", "codec"), [(".gz", gzip), (".bz2", bz2), (".XZ", lzma), (".zst", zstd)])
def test_compressed_files_open_and_damage_is_named(suffix, codec, tmp_path):
    path = tmp_path / f"a.md{suffix}"
    path.write_bytes(codec.compress(MARKDOWN.encode()))
    assert prose(path) == EXPECTED["a.md"][1]
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(NccpError, match=f"a.md{suffix}: the .* data is damaged or cut short"):
        read(path)


def test_a_python_without_zstandard_says_so(tmp_path, monkeypatch):
    (tmp_path / "a.txt.zst").write_bytes(zstd.compress(b"Owls hunt."))
    monkeypatch.delattr("compression.zstd")
    monkeypatch.setitem(sys.modules, "compression.zstd", None)
    with pytest.raises(NccpError, match="has no Zstandard"):
        read(tmp_path / "a.txt.zst")


def test_a_failing_disk_is_not_called_damage(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"Owls hunt."))
    monkeypatch.setattr(gzip.GzipFile, "readinto", fail)
    with pytest.raises(OSError, match="Input/output error"):
        read(tmp_path / "a.txt.gz")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.7\n%\xe2\xe3", "a PDF file"),
        ("a.rtf", rb"{\rtf1\ansi Owls}", "an RTF file"),
        ("a.doc", b"\xd0\xcf\x11\xe0\0", "an old Office file"),
        ("a.docx", b"\xd0\xcf\x11\xe0\0", "or has a password"),
        ("a.docx", b"PK\x03\x04 cut short", "it is damaged"),
        ("a.docx", b"", "no Word document"),
        ("a.zip", b"PK\x03\x04\0", "a zip archive"),
        ("a.tgz", gzip.compress(b"\0" * 257 + b"ustar\0"), "a tar archive"),
        ("a.html", "<p>café</p>".encode("cp1252"), "not utf-8"),
        ("a.md", b">" * 101 + b" deep", "nested more than 100"),
        ("late.txt", b"Owls hunt.\n\n" * 9000 + b"\xff", "not utf-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_real_cause_is_named_before_any_text_is_given(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(NccpError, match=f"{name}.*{cause}"):
        read_all_or_none(tmp_path / name, "utf-8")


def test_what_is_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(compression, "MAX_BYTES_OF_ANY_FILE", 1000)
    monkeypatch.setattr(documents, "MAX_MARKUP_CHARS", 1000)
    monkeypatch.setattr(word, "MAX_GROWTH", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b" " * 10**6))
    (tmp_path / "a.md").write_text("a\n" * 501)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 10**4)
    for name, cause in {"a.gz": "unpacks to over", "a.md": "over 1,000 characters", "a.docx": "grows by over"}.items():
        with pytest.raises(NccpError, match=cause):
            read(tmp_path / name)
