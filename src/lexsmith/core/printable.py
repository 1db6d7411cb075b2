"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """On one line, and without the control characters that would command a terminal."""
    return "".join(character for character in " ".join(text.split()) if character.isprintable())
