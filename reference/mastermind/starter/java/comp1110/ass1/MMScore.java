package comp1110.ass1;

/** The pins that one guess earned. */
public class MMScore {
    private final int exact;
    private final int color;

    /** A score of {@code exact} black pins and {@code color} white pins. */
    public MMScore(int exact, int color) {
        this.exact = exact;
        this.color = color;
    }

    /** The number of black pins. */
    public int getExact() {
        return exact;
    }

    /** The number of white pins. */
    public int getColor() {
        return color;
    }

    /** Whether the guess was the secret. */
    public boolean perfect() {
        return exact == MMRow.PEGS;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof MMScore && exact == ((MMScore) other).exact && color == ((MMScore) other).color;
    }

    @Override
    public int hashCode() {
        return exact * (MMRow.PEGS + 1) + color;
    }

    @Override
    public String toString() {
        return perfect() ? "CORRECT!" : exact + "B " + color + "W";
    }
}
