package comp1110.ass1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A row as a list. Random rows are dealt from a bag, so their pegs are not quite independent. */
public class MMRow {
    static int PEGS = 4;

    private final List<MMPeg> pegs = new ArrayList<>(Collections.nCopies(PEGS, MMPeg.BLACK));

    static MMRow create() {
        List<MMPeg> bag = new ArrayList<>(List.of(MMPeg.RED));
        for (int copies = 0; copies < PEGS; copies++) {
            bag.addAll(Arrays.asList(MMPeg.values()));
        }
        Collections.shuffle(bag);
        MMRow row = new MMRow();
        Collections.copy(row.pegs, bag.subList(0, PEGS));
        return row;
    }

    static MMRow create(String letters) {
        if (letters == null || !letters.matches("(?i)[BWRGAY]{4}")) {
            return null;
        }
        MMRow row = new MMRow();
        for (int i = 0; i < PEGS; i++) {
            row.setPeg(MMPeg.getPeg(letters.charAt(i)), i);
        }
        return row;
    }

    MMScore getScore(MMRow secretCode) {
        List<MMPeg> mine = new ArrayList<>();
        List<MMPeg> theirs = new ArrayList<>();
        for (int i = 0; i < PEGS; i++) {
            if (!getPeg(i).equals(secretCode.getPeg(i))) {
                mine.add(getPeg(i));
                theirs.add(secretCode.getPeg(i));
            }
        }
        int wrong = mine.size();
        theirs.forEach(mine::remove);
        return new MMScore(PEGS - wrong, wrong - mine.size());
    }

    MMPeg getPeg(int i) {
        return pegs.get(i);
    }

    void setPeg(MMPeg peg, int i) {
        pegs.set(i, peg);
    }
}
