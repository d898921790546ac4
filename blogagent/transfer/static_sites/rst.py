"""reStructuredText, which many Pelican sites are written in."""

from bs4 import BeautifulSoup
from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree

from blogagent.transfer.static_sites.document import Fields

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,  # or a post could include any file of this machine
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
    "initial_header_level": 2,
    "math_output": "MathJax mathjax.js",
    "embed_stylesheet": False,
    "output_encoding": "unicode",
}


def read_rst(text: str) -> tuple[Fields, str, list[str]]:
    """Its fields, its body as HTML, and the faults for which a part was left out."""
    tree = publish_doctree(text, settings_overrides=_SETTINGS)
    faults = [message[0].astext() for message in tree.parse_messages if message["level"] >= 3]
    fields: Fields = {}
    for head in [child for child in tree.children if isinstance(child, nodes.title | nodes.docinfo)]:
        if isinstance(head, nodes.title):
            fields["title"] = head.astext()
        for item in head.children if isinstance(head, nodes.docinfo) else ():
            if isinstance(item, nodes.field):
                fields[item[0].astext().lower()] = item[1].astext()
            elif isinstance(item, nodes.authors):
                fields["authors"] = [author.astext() for author in item.children]
            else:
                fields[type(item).__name__] = item.astext()
        tree.remove(head)
    for image in tree.findall(nodes.image):
        image["loading"] = "link"  # "embed" would read a file
    page = BeautifulSoup(publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS), "lxml")
    for section in page.select("section[id]"):
        if heading := section.find(["h2", "h3", "h4", "h5", "h6"], recursive=False):
            heading["id"] = section.attrs.pop("id")
    for code in page.select("pre.code"):
        code["lang"] = code.get_attribute_list("class")[1].replace("literal-block", "")
    for literal in page.select("span.literal"):
        literal.name = "code"
    return fields, str(page.main), faults
