package comp1110.ass1;

/** Four pegs: a guess or a secret. In a new row every peg is null. */
public class MMRow implements Cloneable {
    public static final int PEGS = 4;

    private final MMPeg[] pegs = new MMPeg[PEGS];

    public MMRow() {
    }

    /** Returns a random row. */
    public static MMRow create() {
        throw new UnsupportedOperationException("create is not written yet");
    }

    /** Returns the pins that this guess earns, and changes neither row. */
    public MMScore getScore(MMRow secretCode) {
        throw new UnsupportedOperationException("getScore is not written yet");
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
