import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

class ConcentrationTest {
    private static void expect(String message, String json) throws IOException {
        Path file = Files.writeString(Path.of("scratch.json"), json.replace('\'', '"'));
        assertEquals(message, Concentration.verdict(file.toString()));
    }

    private static String board(int pairs) {
        StringJoiner cards = new StringJoiner(",");
        for (int i = 0; i < 2 * pairs; i++) {
            cards.add("'" + String.valueOf((char) ('Z' - i / 2 % 26)).repeat(i / 52 + 1) + "'");
        }
        return cards.toString();
    }

    private static String guess(int first, int second, int score) {
        return "{'guess':['" + first + "','" + second + "'],'score':" + score + "}";
    }

    private static String game(int pairs, String... guesses) {
        return "{'board':[" + board(pairs) + "],'guesses':[" + String.join(",", guesses) + "]}";
    }

    @Test
    void correctGames() throws IOException {
        assertEquals("The game data is correct", Concentration.verdict("src/test/resources/good.json"));
        String[] guesses = new String[54];
        guesses[0] = guess(1, 53, 7);
        for (int n = 1; n <= 53; n++) {
            guesses[n] = guess(2 * n, 2 * n - 1, 7 - n);
        }
        expect("The game data is correct", game(53, guesses));
    }

    @Test
    void unreadableFiles() throws IOException {
        assertEquals("The program has run into an error", Concentration.verdict("nowhere.json"));
        expect("The program has run into an error", "[]");
        expect("The program has run into an error", "{");
    }

    @Test
    void badBoards() throws IOException {
        for (String cards : new String[] {"'Z','Z','Y'", "'Z','Z','Z','Y'", board(26) + ",'ZZ','YY'"}) {
            expect("The board data is incorrect", "{'board':[" + cards + "]}");
        }
    }

    @Test
    void incompleteGuesses() throws IOException {
        expect("Error in game data", "{'board':['Z','Z']}");
        expect("Error in game data", game(1, "{'guess':['1','2']}"));
        expect("Error in game data", game(1, "{'guess':['1'],'score':-1}"));
    }

    @Test
    void wrongTotals() throws IOException {
        expect("The game data is incorrect.", game(2, guess(1, 2, 0), guess(3, 4, -2)));
        expect("The game data is incorrect.", game(2, guess(1, 2, -1), guess(3, 4, -3)));
    }
}
