import chardet

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def encoding_of(start: bytes) -> str:
    """Text that starts as ASCII goes on as UTF-8, as do logs whose terminal codes look binary."""
    found = chardet.detect(start, max_bytes=len(start) + 1, include_encodings=_ENCODINGS)[
        "encoding"
    ]
    return "utf-8" if found in (None, "ascii") else found
