"""Text that is safe to show, whoever wrote it."""


def printable(text: str) -> str:
    """Spell out what a terminal would obey, such as an escape code. Lines and tabs are kept."""
    return "".join(
        character if character.isprintable() or character in "\n\t" else ascii(character)[1:-1]
        for character in text.replace("\r\n", "\n")
    )


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
