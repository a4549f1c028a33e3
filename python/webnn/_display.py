"""How names and descriptors are written for people, in terminals and in pictures."""

from collections.abc import Sequence


def printable(text: str) -> str:
    """`text` with control characters and the like as backslash escapes."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def descriptor_text(data_type: str, shape: Sequence[int | str]) -> str:
    return f"{data_type}[{', '.join(map(str, shape))}]"
