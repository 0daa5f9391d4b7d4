package comp1110.ass1;

import java.util.ArrayList;
import java.util.List;

/** The foolish pegs of one guess. Marking uses our copy of this file, so do not change it. */
public class MMAdvice {
    private final boolean[] badMove = new boolean[MMRow.PEGS];

    private MMAdvice() {
    }

    /** Judges the guess of one turn by the guesses and scores before it. */
    static MMAdvice advise(MMRow[] guesses, MMScore[] scores, int turn) {
        MMAdvice advice = new MMAdvice();
        for (int earlier = 0; earlier < turn; earlier++) {
            advice.markShared(guesses[turn], guesses[earlier], scores[earlier]);
            advice.markUnmoved(guesses[turn], guesses[earlier], scores[earlier]);
        }
        return advice;
    }

    /** For each peg, whether it is foolish. */
    public boolean[] getBadMove() {
        return badMove.clone();
    }

    private void markShared(MMRow row, MMRow earlier, MMScore score) {
        List<MMPeg> unpaired = new ArrayList<>();
        for (int place = 0; place < MMRow.PEGS; place++) {
            unpaired.add(earlier.getPeg(place));
        }
        List<Integer> shared = new ArrayList<>();
        for (int place = 0; place < MMRow.PEGS; place++) {
            if (unpaired.remove(row.getPeg(place))) {
                shared.add(place);
            }
        }
        if (shared.size() > score.getExact() + score.getColor()) {
            shared.forEach(place -> badMove[place] = true);
        }
    }

    private void markUnmoved(MMRow row, MMRow earlier, MMScore score) {
        for (int place = 0; place < MMRow.PEGS; place++) {
            badMove[place] |= score.getExact() == 0 && row.getPeg(place) == earlier.getPeg(place);
        }
    }
}
