"""The palette of the sample game."""


class ColorTemplate:
    """Palettes. Each colour is 0xRRGGBB."""

    SERENITY_NOW = (0x1E90FF, 0xADB1ED, 0xDD8A8A, 0xF9C1C4, 0xFF5252, 0xE066FF, 0x00FF7F, 0xC39797)
