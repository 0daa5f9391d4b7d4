package game;

import java.io.IOException;
import java.util.Collections;
import java.util.List;

public class Main {
    public static void main(String[] args) {
        System.out.println(verdict("src/main/resources/game.json"));
    }

    public static String verdict(String path) {
        try {
            return check(new GameRepositoryFileImp().load(path));
        } catch (IOException | RuntimeException e) {
            return "The program has run into an error";
        }
    }

    static String check(GameData game) {
        List<String> board = game.board;
        if (board == null || !isDeck(board)) {
            return "The board data is incorrect";
        }
        if (game.guesses == null) {
            return "Error in game data";
        }
        int total = 0;
        for (Guess guess : game.guesses) {
            List<String> turned = guess.guess;
            if (turned == null || turned.size() < 2 || guess.score == null) {
                return "Error in game data";
            }
            String first = board.get(Integer.parseInt(turned.get(0)) - 1);
            total += first.equals(board.get(Integer.parseInt(turned.get(1)) - 1)) ? -1 : 7;
            if (guess.score != total) {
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
