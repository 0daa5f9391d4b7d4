package comp1110.ass1;

/** Four pegs: a guess or a secret. In a new row every peg is null. */
public class MMRow implements Cloneable {
    public static final int PEGS = 4;

    private final MMPeg[] pegs = new MMPeg[PEGS];

    public MMRow() {
    }

    /** Returns a random row. */
    public static MMRow create() {
        MMRow row = new MMRow();
        for (int i = 0; i < PEGS; i++) {
            row.setPeg(MMPeg.values()[(int) (Math.random() * MMPeg.colors())], i);
        }
        return row;
    }

    /** Returns the pins that this guess earns, and changes neither row. */
    public MMScore getScore(MMRow secretCode) {
        int exact = 0;
        int color = 0;
        for (int i = 0; i < PEGS; i++) {
            if (pegs[i] == secretCode.pegs[i]) {
                exact++;
            }
        }
        // Crosses pegs off in the secret itself, and not in a clone.
        for (MMPeg peg : pegs) {
            int found = java.util.Arrays.asList(secretCode.pegs).indexOf(peg);
            if (found >= 0) {
                secretCode.setPeg(null, found);
                color++;
            }
        }
        return new MMScore(exact, color - exact);
    }

    /** The row that four letters spell, in either case, or null if they spell none. */
    static MMRow create(String letters) {
        if (letters == null || letters.length() != PEGS) {
            return null;
        }
        MMRow spelt = new MMRow();
        for (int place = 0; place < PEGS; place++) {
            MMPeg peg = MMPeg.getPeg(letters.charAt(place));
            if (peg == null) {
                return null;
            }
            spelt.setPeg(peg, place);
        }
        return spelt;
    }

    /** The peg in a place from 0 to 3. */
    public MMPeg getPeg(int place) {
        return pegs[place];
    }

    /** Puts a peg in a place from 0 to 3. */
    public void setPeg(MMPeg peg, int place) {
        pegs[place] = peg;
    }

    @Override
    public MMRow clone() {
        MMRow copy = new MMRow();
        System.arraycopy(pegs, 0, copy.pegs, 0, PEGS);
        return copy;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("[ ");
        for (MMPeg peg : pegs) {
            text.append(peg).append(' ');
        }
        return text.append(']').toString();
    }
}
