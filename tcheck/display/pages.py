"""The templates. HTML is escaped automatically; in LaTeX every text goes through the `text` filter."""

from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from tcheck.display import graphs, tex
from tcheck.display.mathml import mathml


@cache
def _environment(latex: bool) -> jinja2.Environment:
    # Braces belong to LaTeX there.
    marks = ("<%", "%>", "<<", ">>", "<#", "#>") if latex else ("{%", "%}", "{{", "}}", "{#", "#}")
    environment = jinja2.Environment(
        *marks,
        loader=jinja2.PackageLoader("tcheck.display"),
        autoescape=not latex,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"math": tex.math if latex else mathml, "text": tex.text, "anchor": graphs.anchor}
    return environment


def render(template: str, **values: Any) -> str:
    return _environment(template.endswith(".tex")).get_template(template).render(**values)


def picture(svg: str) -> Markup:
    """Graphviz escapes the text in the SVG that it writes."""
    return Markup(svg)
