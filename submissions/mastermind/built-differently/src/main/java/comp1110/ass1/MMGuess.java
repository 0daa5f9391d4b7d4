package comp1110.ass1;

import java.util.ArrayDeque;
import java.util.Deque;

/** Keeps its candidates from turn to turn, so it need only read the last score. It plays the highest. */
class MMGuess {
    private static final Deque<MMRow> candidates = new ArrayDeque<>();
    private static MMRow last;

    static MMRow guess() {
        int turn = MM.getCurrentTurn();
        if (turn == 0) {
            candidates.clear();
            deal("");
        } else {
            candidates.removeIf(secret -> !last.getScore(secret).equals(MM.getScore(turn - 1)));
        }
        last = candidates.pop();
        System.out.println("Turn " + turn + ", " + candidates.size() + " other candidates");
        return last;
    }

    private static void deal(String start) {
        if (start.length() == MMRow.PEGS) {
            candidates.push(MMRow.create(start));
        } else {
            "BWRGAY".chars().forEach(letter -> deal(start + (char) letter));
        }
    }
}
