"""HTML as plain text with its line breaks."""

import html
import re

from selectolax.lexbor import LexborHTMLParser

BLOCKS = ["p", "div", "ul", "ol", "blockquote", "pre", "table", "h1", "h2", "h3", "h4", "h5", "h6"]
LINES = ["br", "li", "tr"]
INLINE = [
    "a",
    "b",
    "i",
    "u",
    "em",
    "strong",
    "span",
    "font",
    "sub",
    "sup",
    "img",
    "script",
    "style",
    "html",
    "body",
    "center",
]
BREAKING_TAG = re.compile(rf"</?({'|'.join(BLOCKS + LINES)})(\s[^<>]*)?/?>", re.IGNORECASE)
INLINE_TAG = re.compile(rf"</?({'|'.join(INLINE)})(\s+[\w-]+=[^<>]*)?\s*/?>", re.IGNORECASE)
BREAK = "\ue000"  # a private-use character, which survives the collapsing of white space


def plain_text(text: str) -> str:
    """Text with no tag in it, such as "x < y", only has its entities read."""
    has_breaks = BREAKING_TAG.search(text)
    if not (has_breaks or INLINE_TAG.search(text)):
        return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    page = LexborHTMLParser(text if has_breaks else text.replace("\n", BREAK))
    page.strip_tags(["script", "style", "head"])
    for node in page.css(",".join(LINES)):
        node.insert_after(BREAK)
    for node in page.css(",".join(BLOCKS)):
        node.insert_before(2 * BREAK)
        node.insert_after(2 * BREAK)
    return "\n".join(" ".join(line.split()) for line in page.text().split(BREAK))
