"""Tell what kind of picture a file is."""

import warnings
from io import BytesIO
from xml.etree import ElementTree

_BITMAPS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")


def media_type(content: bytes) -> str:
    """Return the media type of a picture that browsers show, or "" for any other file."""
    from PIL import Image  # most notebooks have no picture to read, and importing takes time

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a picture's size, which is never unpacked here
            image = Image.open(BytesIO(content), formats=_BITMAPS)
            kind = "jpeg" if image.format == "MPO" else str(image.format).lower()  # from a phone
            image.verify()
    except (OSError, SyntaxError, ValueError, IndexError, Image.DecompressionBombError):
        return "image/svg+xml" if _is_svg(content) else ""
    return f"image/{kind}"


def _is_svg(content: bytes) -> bool:
    try:
        _, root = next(ElementTree.iterparse(BytesIO(content.lstrip()), events=["start"]))
    except (ElementTree.ParseError, LookupError, ValueError):
        return False
    return str(root.tag).rpartition("}")[2] == "svg"
