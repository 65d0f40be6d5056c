"""HTML as plain text with its line breaks."""

import html
import re

from selectolax.lexbor import LexborHTMLParser

BLOCKS, LINES = "p|div|ul|ol|blockquote|pre|table|h1|h2|h3|h4|h5|h6", "br|li|tr"
BREAKING_TAG = re.compile(rf"</?({BLOCKS}|{LINES})(\s[^<>]*)?/?>", re.IGNORECASE)
# A lone tag, as in "No <body> loves it", may be the joke. These cannot.
MARKUP = re.compile(
    r"<br\s*/?>|<img\s+src=|(^|[^ ])<p>|<p>\S|<(\w+)[\s>].*</\2>", re.IGNORECASE | re.DOTALL
)
BREAK = "\ue000"  # a private-use character, which survives the collapsing of white space


def plain_text(text: str) -> str:
    """Text with no markup, such as "x < y", only has its entities read."""
    has_breaks = BREAKING_TAG.search(text)
    if not MARKUP.search(text):
        return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    page = LexborHTMLParser(text if has_breaks else text.replace("\n", BREAK))
    page.strip_tags(["script", "style", "head"])
    for node in page.css(LINES.replace("|", ",")):
        node.insert_after(BREAK)
    for node in page.css(BLOCKS.replace("|", ",")):
        node.insert_before(2 * BREAK)
        node.insert_after(2 * BREAK)
    return "\n".join(" ".join(line.split()) for line in page.text().split(BREAK))
