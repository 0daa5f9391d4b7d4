package comp1110.ass1;

/** Plays the first row that fits the last score, and forgets the scores before it. */
public class MMGuesser {
    public static MMRow guess() {
        int last = MM.getCurrentTurn() - 1;
        MMRow row = new MMRow();
        for (int code = 0; code < 1296; code++) {
            for (int i = 0, rest = code; i < MMRow.PEGS; i++, rest /= 6) {
                row.setPeg(MMPeg.values()[rest % 6], i);
            }
            if (last < 0 || MM.getGuesses()[last].getScore(row).equals(MM.getScore(last))) {
                break;
            }
        }
        return row;
    }
}
