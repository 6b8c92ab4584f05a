"""Turn pictures into `data:` addresses that hold a drawing and nothing else."""

import base64
import re
import textwrap
from collections.abc import Mapping
from urllib.parse import unquote, unquote_to_bytes
from xml.etree import ElementTree

from markupsafe import Markup, escape

Pictures = Mapping[str, str]  # a `data:` address, by the name that the text uses

_SVG = "http://www.w3.org/2000/svg"
_BITMAP = re.compile(r"data:image/(png|jpe?g|gif|webp|bmp|avif);base64,[\w+/=\s]*", re.I)
_DRAWING = re.compile(r"data:image/svg\+xml([^,]*),(.*)", re.I | re.S)
_SHAPES = (
    "svg g defs symbol use title desc style path rect circle ellipse line polyline polygon text "
    "tspan textPath image clipPath mask marker pattern linearGradient radialGradient stop a switch"
)
_ELEMENTS = {f"{{{_SVG}}}{name}" for name in _SHAPES.split()}
# A backslash can spell any of the others.
_REACHES_OUT = re.compile(r"""url\((?!\s*["']?#)|@import|image-set|\\""", re.I)


def picture(address: str, description: str = "A picture") -> Markup:
    return Markup('<img src="{}" alt="{}">').format(safe_address(address, {}), description)


def safe_address(source: str, pictures: Pictures) -> str:
    """Return the picture that `source` holds or names, or else a notice in its place."""
    name = unquote(source)
    names = (source, name, name.removeprefix("attachment:"))
    address = next((pictures[n] for n in names if n in pictures), source).strip()
    if _BITMAP.fullmatch(address):
        return "".join(address.split())
    if drawing := _DRAWING.fullmatch(address):
        decode = base64.b64decode if "base64" in drawing[1] else unquote_to_bytes
        try:
            return _address(_only_shapes(decode(drawing[2])))
        except (ValueError, LookupError, ElementTree.ParseError, RecursionError):
            return _notice("This drawing is damaged.")
    if address.lower().startswith("data:"):
        return _notice("This kind of picture cannot be shown.")
    return _notice(f"Picture not in the upload: {name}")


def _only_shapes(svg: bytes) -> bytes:
    """Return an SVG without scripts or links, so that it is inert even when opened by itself."""
    root = ElementTree.fromstring(svg)
    if root.tag != f"{{{_SVG}}}svg":
        raise ValueError("not a drawing")
    for element in root.iter():
        element[:] = [child for child in element if child.tag in _ELEMENTS]
        element.attrib = {k: v for k, v in element.attrib.items() if _is_inert(k, v)}
        if element.tag.endswith("}style"):
            rules = "".join(element.itertext())
            element.clear()
            element.text = "" if _REACHES_OUT.search(rules) else rules
    return ElementTree.tostring(root)


def _is_inert(attribute: str, value: str) -> bool:
    name = attribute.rpartition("}")[2].lower()
    if name == "href":
        return value.startswith("#") or bool(_BITMAP.fullmatch(value))
    return not (name.startswith("on") or name in ("base", "ping") or _REACHES_OUT.search(value))


def _notice(text: str) -> str:
    lines = textwrap.wrap("".join(filter(str.isprintable, text[:300])), 44, max_lines=3)
    rows = (f'<text x="10" y="{22 + 18 * i}">{escape(x)}</text>' for i, x in enumerate(lines))
    svg = (
        f'<svg xmlns="{_SVG}" width="370" height="{16 + 18 * len(lines)}" font-size="13" '
        'font-family="monospace"><rect width="100%" height="100%" fill="#fdf0d5"/>'
        f"{''.join(rows)}</svg>"
    )
    return _address(svg.encode())


def _address(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


LEFT_OUT = _notice("This picture is left out to keep the page small.")
