"""Streams the sentence elements of an XML file."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from ..errors import TreebankError
from .source import Source

Element = Any


def elements(source: Source, name: str) -> Iterator[Element]:
    """Each element of this name, in any namespace. It is freed when the next is asked for."""
    head = source.stream.peek(1)
    source.stream.read(len(head) - len(head.lstrip()))  # editors leave blank lines before the declaration
    events = etree.iterparse(source.stream, tag=f"{{*}}{name}", resolve_entities=False, no_network=True)
    try:
        for _, element in events:
            declarations = element.getroottree().docinfo.internalDTD
            if declarations is not None and declarations.entities():
                raise source.error(None, "the file declares XML entities, which are not expanded")
            yield element
            element.clear()
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise source.error(error.lineno, f"malformed XML: {error.msg}") from None


def required(element: Element, *attributes: str) -> str:
    """The first of these attributes that has a value."""
    for attribute in attributes:
        if value := element.get(attribute):
            return value
    raise TreebankError(f"<{etree.QName(element).localname}> on line {element.sourceline} has no {attributes[0]}")
