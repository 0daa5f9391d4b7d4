package example.memory;

import java.io.IOException;
import java.util.Collections;
import java.util.List;

public class App {
    public static void main(String[] args) {
        System.out.println(verdict(args.length > 0 ? args[0] : ""));
    }

    public static String verdict(String path) {
        try {
            return check(new GameRepositoryFileImp().load(path));
        } catch (IOException | RuntimeException e) {
            return "The program has run into an error";
        }
    }

    static String check(GameData game) {
        List<String> board = game.getBoard();
        if (board == null || !isDeck(board)) {
            return "The board data is incorrect";
        }
        if (game.getGuesses() == null) {
            return "Error in game data";
        }
        int total = 0;
        for (Guess guess : game.getGuesses()) {
            List<String> turned = guess.getGuess();
            if (turned == null || turned.size() < 2 || guess.getScore() == null) {
                return "Error in game data";
            }
            String first = board.get(Integer.parseInt(turned.get(0)) - 1);
            total += first.equals(board.get(Integer.parseInt(turned.get(1)) - 1)) ? -1 : 7;
            if (guess.getScore() != total) {
                return "The game data is incorrect.";
            }
        }
        return "The game data is correct";
    }

    private static boolean isDeck(List<String> board) {
        for (int i = 0; i < board.size() / 2; i++) {
            String label = String.valueOf((char) ('Z' - i % 26)).repeat(i / 26 + 1);
            if (Collections.frequency(board, label) != 2) {
                return false;
            }
        }
        return board.size() % 2 == 0;
    }
}
