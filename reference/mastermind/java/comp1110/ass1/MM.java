package comp1110.ass1;

import java.util.Arrays;

/** The board of the game in progress. Marking uses our copy of this file, so do not change it. */
public class MM {
    /** How many guesses the board holds. */
    public static final int ROWS = 10;

    private static final MMRow[] guesses = new MMRow[ROWS];
    private static final MMScore[] scores = new MMScore[ROWS];
    private static MMRow secretCode;
    private static int turn;

    private MM() {
    }

    /** Clears the board, and draws a secret with {@link MMRow#create()}. */
    public static void newGame() {
        newGame(MMRow.create());
    }

    /** Clears the board, and takes the given secret. */
    public static void newGame(MMRow secret) {
        Arrays.fill(guesses, null);
        Arrays.fill(scores, null);
        secretCode = secret;
        turn = 0;
    }

    /** Scores a guess with {@link MMRow#getScore}, and puts a copy of it on the next row. */
    public static void addGuess(MMRow guess) {
        if (secretCode == null) {
            throw new IllegalStateException("there is no secret: call MM.newGame() first");
        }
        put(copy(guess), guess.getScore(secretCode));
    }

    /** How many guesses have been made, which is also the number of the next one. */
    public static int getCurrentTurn() {
        return turn;
    }

    /** The guesses, oldest first, followed by a null for each free row. */
    public static MMRow[] getGuesses() {
        return guesses.clone();
    }

    /** The score of a guess, or null if that row is free. */
    public static MMScore getScore(int turn) {
        return scores[turn];
    }

    /** The foolish pegs of a guess, or null if that row is free. */
    public static MMAdvice getAdvice(int turn) {
        return guesses[turn] == null ? null : MMAdvice.advise(guesses, scores, turn);
    }

    /** The secret. When a solver is marked, this is only a stand-in. */
    public static MMRow getSecretCode() {
        return secretCode;
    }

    // Marking fills the board through this method, with scores that were worked out elsewhere.
    private static void put(MMRow guess, MMScore score) {
        if (turn == ROWS) {
            throw new IllegalStateException("all " + ROWS + " rows of the board are taken");
        }
        guesses[turn] = guess;
        scores[turn] = score;
        turn++;
    }

    // Not clone(): a student's MMRow may declare it in any way, and this file must still compile.
    private static MMRow copy(MMRow row) {
        MMRow copy = new MMRow();
        for (int place = 0; place < MMRow.PEGS; place++) {
            copy.setPeg(row.getPeg(place), place);
        }
        return copy;
    }
}
