"""Make a student's HTML safe to show. Everything that this package renders leaves through here."""

import nh3
from markupsafe import Markup

from autograder.site.rendering import maths
from autograder.site.rendering.pictures import LEFT_OUT, Pictures, safe_address

MAX_PICTURE_CHARACTERS = 30_000_000  # a text can show one large picture many times

HTML_TAGS = (nh3.ALLOWED_TAGS | {"tfoot", "font", "big", "section"}) - {"area", "map", "nav"}
_ATTRIBUTES = {
    "*": {"style"},
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    **dict.fromkeys(maths.TAGS, maths.ATTRIBUTES),
}
# These carry meaning or lay out a formula. None can load anything, and none sets a colour.
_STYLES = {
    *("text-decoration", "text-decoration-line", "font-weight", "font-style", "text-align"),
    *("justify-items", "padding-left", "padding-right", "border-top", "border-right"),
}


def clean(source: str, pictures: Pictures) -> Markup:
    """Return `source` with nothing that runs, or that loads from outside the page."""
    room = MAX_PICTURE_CHARACTERS

    def checked(tag: str, attribute: str, value: str) -> str | None:
        nonlocal room
        if attribute == "src":
            address = safe_address(value, pictures) if room > 0 else LEFT_OUT
            room -= len(address)
            return address
        if attribute == "href":
            return value if value.lower().startswith(("http://", "https://")) else None
        return value

    cleaned = nh3.clean(
        source,
        tags=HTML_TAGS | maths.TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=checked,
        filter_style_properties=_STYLES,
        url_schemes={"http", "https", "data", "attachment", "file"},
        set_tag_attribute_values={
            "a": {"target": "_blank"},
            "details": {"open": ""},
            "img": {"title": "A picture"},  # what a screen reader says if there is no `alt`
        },
    )
    return Markup(cleaned)
