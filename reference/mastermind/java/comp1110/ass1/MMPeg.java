package comp1110.ass1;

/** The six colours. Each is written as its first letter. */
public enum MMPeg {
    BLACK, WHITE, RED, GREEN, AQUA, YELLOW;

    /** The colour with this letter, in either case, or null if there is none. */
    static MMPeg getPeg(char letter) {
        for (MMPeg peg : values()) {
            if (peg.name().charAt(0) == Character.toUpperCase(letter)) {
                return peg;
            }
        }
        return null;
    }

    /** How many colours there are. */
    static int colors() {
        return values().length;
    }
}
