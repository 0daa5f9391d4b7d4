import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks a recorded game of Concentration, and prints one message about it. */
public final class Concentration {
    private static final String UNREADABLE = "The program has run into an error";
    private static final String BAD_BOARD = "The board data is incorrect";
    private static final String INCOMPLETE = "Error in game data";
    private static final String WRONG_PLAY = "The game data is incorrect.";
    private static final String CORRECT = "The game data is correct";

    private static final String LETTERS = "ZYXWVUTSRQPONMLKJIHGFEDCBA";

    public static void main(String[] args) {
        System.out.println(args.length > 0 ? verdict(args[0]) : UNREADABLE);
    }

    /** The message for the file at this path. */
    public static String verdict(String path) {
        return judge(new GameRepositoryFileImp(path).load());
    }

    private static String judge(GameData game) {
        if (game == null) {
            return UNREADABLE;
        }
        if (!isCorrectBoard(game.board())) {
            return BAD_BOARD;
        }
        if (game.guesses() == null) {
            return INCOMPLETE;
        }
        return replay(new Table(game.board()), game.guesses());
    }

    /** The label of a pair, counted from 0: Z to A, then ZZ to AA, and so on. */
    private static String label(int index) {
        int width = index / LETTERS.length() + 1;
        return String.valueOf(LETTERS.charAt(index % LETTERS.length())).repeat(width);
    }

    private static boolean isCorrectBoard(List<String> board) {
        if (board.isEmpty() || board.size() % 2 == 1) {
            return false;
        }
        Map<String, Integer> counts = new HashMap<>();
        for (String card : board) {
            counts.put(card, counts.getOrDefault(card, 0) + 1);
        }
        int pairs = board.size() / 2;
        for (int index = 0; index < pairs; index++) {
            if (counts.getOrDefault(label(index), 0) != 2) {
                return false;
            }
        }
        return true;
    }

    /** The message for these guesses. The first faulty one decides. */
    private static String replay(Table table, List<Guess> guesses) {
        for (Guess guess : guesses) {
            if (!guess.isComplete()) {
                return INCOMPLETE;
            }
            String first = guess.positions().get(0);
            String second = guess.positions().get(1);
            if (!table.canTurn(first, second)) {
                return WRONG_PLAY;
            }
            table.turn(first, second);
            if (guess.score() != table.total()) {
                return WRONG_PLAY;
            }
        }
        return table.isCleared() ? CORRECT : INCOMPLETE;
    }
}
