package comp1110.ass1;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Knuth's minimax player. A row is handled as a number, whose four digits in base six are its pegs. */
public class MMGuesser {
    private static final int COLOURS = 6;
    private static final int CODES = 1296;
    private static final int SCORES = 21;
    /** Knuth's 1122, with the colours numbered in the order of MMPeg. */
    private static final String OPENING = "BBWW";

    // Both caches fill on demand, so that loading the class costs nothing.
    private static final byte[][] scoresByCode = new byte[CODES][];
    private static final Map<BitSet, Integer> choices = new HashMap<>();

    private MMGuesser() {
    }

    /** The next row to play on the board that MM holds. */
    public static synchronized MMRow guess() {
        int turn = MM.getCurrentTurn();
        if (turn == 0) {
            return MMRow.create(OPENING);
        }
        BitSet possible = everyRow();
        for (int earlier = 0; earlier < turn; earlier++) {
            narrow(possible, MM.getGuesses()[earlier], MM.getScore(earlier));
        }
        if (possible.isEmpty()) {
            throw new IllegalStateException("no secret fits these scores");
        }
        return toRow(choices.computeIfAbsent(possible, MMGuesser::minimax));
    }

    private static BitSet everyRow() {
        BitSet rows = new BitSet(CODES);
        rows.set(0, CODES);
        return rows;
    }

    /** Drops the secrets against which the row would have earned another score. */
    private static void narrow(BitSet possible, MMRow row, MMScore score) {
        byte[] scores = scores(toCode(row));
        int earned = pack(score.getExact(), score.getColor());
        for (int secret = possible.nextSetBit(0); secret >= 0; secret = possible.nextSetBit(secret + 1)) {
            possible.set(secret, scores[secret] == earned);
        }
    }

    /** The row whose worst score leaves the fewest secrets. Ties go to a possible one, then to the lowest. */
    private static int minimax(BitSet possible) {
        byte[][] secrets = possible.stream().mapToObj(MMGuesser::scores).toArray(byte[][]::new);
        int best = 0;
        int bestRank = Integer.MAX_VALUE;
        for (int code = 0; code < CODES; code++) {
            int rank = 2 * worstCase(code, secrets) + (possible.get(code) ? 0 : 1);
            if (rank < bestRank) {
                best = code;
                bestRank = rank;
            }
        }
        return best;
    }

    private static int worstCase(int code, byte[][] secrets) {
        int[] groups = new int[SCORES];
        int worst = 0;
        for (byte[] scores : secrets) {
            worst = Math.max(worst, ++groups[scores[code]]);
        }
        return worst;
    }

    /** The scores between one row and every row. It does not matter which of the two is the guess. */
    private static byte[] scores(int code) {
        if (scoresByCode[code] == null) {
            scoresByCode[code] = new byte[CODES];
            fill(scoresByCode[code], code);
        }
        return scoresByCode[code];
    }

    // MMRow.getScore gives the same answers, but too slowly for the 1.7 million that a few games need.
    private static void fill(byte[] scores, int code) {
        int[] pegs = pegs(code);
        int[] unpaired = new int[COLOURS];
        for (int peg : pegs) {
            unpaired[peg]++;
        }
        extend(scores, pegs, unpaired, 0, 0, 0);
    }

    /** Scores every row that begins with the first {@code place} pegs of {@code prefix}. */
    private static void extend(byte[] scores, int[] pegs, int[] unpaired, int place, int prefix, int score) {
        for (int colour = 0; colour < COLOURS; colour++) {
            int black = pegs[place] == colour ? 1 : 0;
            int shared = unpaired[colour] > 0 ? 1 : 0;
            int total = score + pack(black, shared - black);
            if (place == MMRow.PEGS - 1) {
                scores[prefix * COLOURS + colour] = (byte) total;
            } else {
                unpaired[colour] -= shared;
                extend(scores, pegs, unpaired, place + 1, prefix * COLOURS + colour, total);
                unpaired[colour] += shared;
            }
        }
    }

    private static int pack(int black, int white) {
        return black * (MMRow.PEGS + 1) + white;
    }

    private static int[] pegs(int code) {
        int[] pegs = new int[MMRow.PEGS];
        for (int place = MMRow.PEGS - 1, rest = code; place >= 0; place--, rest /= COLOURS) {
            pegs[place] = rest % COLOURS;
        }
        return pegs;
    }

    private static int toCode(MMRow row) {
        int code = 0;
        for (int place = 0; place < MMRow.PEGS; place++) {
            code = code * COLOURS + row.getPeg(place).ordinal();
        }
        return code;
    }

    private static MMRow toRow(int code) {
        MMRow row = new MMRow();
        int[] pegs = pegs(code);
        for (int place = 0; place < MMRow.PEGS; place++) {
            row.setPeg(MMPeg.values()[pegs[place]], place);
        }
        return row;
    }
}
