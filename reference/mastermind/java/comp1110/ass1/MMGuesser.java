package comp1110.ass1;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Knuth's minimax player. A row is handled as a number, whose four digits in base six are its pegs. */
public class MMGuesser {
    private static final int COLOURS = 6;
    private static final int CODES = 1296;
    private static final int HALVES = COLOURS * COLOURS;
    private static final int SCORES = 21;
    /** Knuth's 1122, with the colours numbered in the order of MMPeg. */
    private static final String OPENING = "BBWW";

    // The caches fill on demand, so that loading the class costs nothing.
    private static final byte[][] scoresByCode = new byte[CODES][];
    private static final byte[][] sharedByCode = new byte[CODES][];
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
        byte[][] secrets = new byte[possible.cardinality()][];
        for (int index = 0, secret = -1; index < secrets.length; index++) {
            secret = possible.nextSetBit(secret + 1);
            secrets[index] = scores(secret);
        }
        int best = 0;
        int fewest = CODES;
        for (boolean wantPossible : new boolean[] {true, false}) {
            for (int code = 0; code < CODES && fewest > 1; code++) {
                int worst = possible.get(code) == wantPossible ? worstCase(code, secrets, fewest) : fewest;
                if (worst < fewest) {
                    best = code;
                    fewest = worst;
                }
            }
        }
        return best;
    }

    /** The most secrets that one score leaves, counted no further than {@code limit}. */
    private static int worstCase(int code, byte[][] secrets, int limit) {
        int[] groups = new int[SCORES];
        int worst = 0;
        for (int index = 0; index < secrets.length && worst < limit; index++) {
            worst = Math.max(worst, ++groups[secrets[index][code]]);
        }
        return worst;
    }

    // MMRow.getScore gives the same answers as what follows, but a few games need 1.7 million of them.

    /** The scores between one row and every row. It does not matter which of the two is the guess. */
    private static byte[] scores(int code) {
        if (scoresByCode[code] == null) {
            byte[] scores = shared(code).clone();
            int[] front = inPlace(code / HALVES);
            int[] back = inPlace(code % HALVES);
            for (int high = 0; high < HALVES; high++) {
                for (int low = 0; low < HALVES; low++) {
                    scores[high * HALVES + low] += (byte) (pack(1, -1) * (front[high] + back[low]));
                }
            }
            scoresByCode[code] = scores;
        }
        return scoresByCode[code];
    }

    /** How many pegs one half of a row has in place against every half. */
    private static int[] inPlace(int half) {
        int[] matches = new int[HALVES];
        for (int colour = 0; colour < COLOURS; colour++) {
            matches[half / COLOURS * COLOURS + colour]++;
            matches[colour * COLOURS + half % COLOURS]++;
        }
        return matches;
    }

    /** How many pegs a row shares by colour with every row. Their order is of no account. */
    private static byte[] shared(int code) {
        int[] unpaired = new int[COLOURS];
        for (int peg : pegs(code)) {
            unpaired[peg]++;
        }
        int sorted = 0;
        for (int colour = 0; colour < COLOURS; colour++) {
            for (int copy = 0; copy < unpaired[colour]; copy++) {
                sorted = sorted * COLOURS + colour;
            }
        }
        if (sharedByCode[sorted] == null) {
            sharedByCode[sorted] = new byte[CODES];
            pairOff(sharedByCode[sorted], unpaired, 0, 0, 0);
        }
        return sharedByCode[sorted];
    }

    /** Fills in every row that begins with the {@code length} pegs of {@code prefix}. */
    private static void pairOff(byte[] shared, int[] unpaired, int length, int prefix, int pairs) {
        if (length == MMRow.PEGS) {
            shared[prefix] = (byte) pairs;
            return;
        }
        for (int colour = 0; colour < COLOURS; colour++) {
            int paired = unpaired[colour] > 0 ? 1 : 0;
            unpaired[colour] -= paired;
            pairOff(shared, unpaired, length + 1, prefix * COLOURS + colour, pairs + paired);
            unpaired[colour] += paired;
        }
    }

    /** A score as one number. Adding pack(1, -1) turns a white pin black. */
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
