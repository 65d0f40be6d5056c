"""Keeping the owner's accent colour readable, by WCAG's measure of contrast."""

LEAST_CONTRAST = 4.6
# The backgrounds of site.css that are nearest to the text on them.
DARKEST_LIGHT, LIGHTEST_DARK = "#e0ebe7", "#544135"


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in bytes.fromhex(colour[1:]))
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def readable(colour: str, background: str) -> str:
    """The colour, mixed with as little black or white as will do."""
    goal, channels = 0 if _luminance(background) > 0.5 else 255, bytes.fromhex(colour[1:])
    mixes = (
        "#" + bytes(round(each + (goal - each) * percent / 100) for each in channels).hex()
        for percent in range(101)
    )
    return next(mix for mix in mixes if contrast(mix, background) >= LEAST_CONTRAST)
