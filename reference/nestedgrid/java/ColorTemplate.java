import java.awt.Color;

/** The palette of the sample game. */
public final class ColorTemplate {
    public static final Color[] SERENITY_NOW = {
        new Color(0x1E90FF), new Color(0xADB1ED), new Color(0xDD8A8A), new Color(0xF9C1C4),
        new Color(0xFF5252), new Color(0xE066FF), new Color(0x00FF7F), new Color(0xC39797),
    };

    private ColorTemplate() {}
}
