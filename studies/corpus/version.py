"""The release number. It lives in the lowest layer because every signature carries it."""

VERSION = "1.1.0"
