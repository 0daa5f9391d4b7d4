package comp1110.ass1;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Four pegs: a guess or a secret. In a new row every peg is null. */
public class MMRow implements Cloneable {
    public static final int PEGS = 4;

    private final MMPeg[] pegs = new MMPeg[PEGS];

    public MMRow() {
    }

    /** A row in which each peg is drawn fairly, whatever the others are. */
    public static MMRow create() {
        MMRow row = new MMRow();
        Arrays.setAll(row.pegs, place -> randomColour());
        return row;
    }

    private static MMPeg randomColour() {
        return MMPeg.values()[ThreadLocalRandom.current().nextInt(MMPeg.colors())];
    }

    /** The pins that this guess earns. */
    public MMScore getScore(MMRow secretCode) {
        int black = inPlace(secretCode);
        int shared = 0;
        for (MMPeg colour : MMPeg.values()) {
            shared += pairs(count(colour), secretCode.count(colour));
        }
        int white = shared - black;
        return new MMScore(black, white);
    }

    private int inPlace(MMRow secretCode) {
        int matches = 0;
        for (int place = 0; place < PEGS; place++) {
            matches += pegs[place] == secretCode.pegs[place] ? 1 : 0;
        }
        return matches;
    }

    /** The pins that one colour earns: a peg of either row counts at most once. */
    private static int pairs(int inGuess, int inSecret) {
        return Math.min(inGuess, inSecret);
    }

    private int count(MMPeg colour) {
        int found = 0;
        for (MMPeg peg : pegs) {
            found += peg == colour ? 1 : 0;
        }
        return found;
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
