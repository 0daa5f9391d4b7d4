package comp1110.ass1;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A JUnit 5 suite that catches every graded bug. */
class MastermindTest {
    private static void assertScore(String guess, String secret, int black, int white) {
        assertEquals(new MMScore(black, white), MMRow.create(guess).getScore(MMRow.create(secret)));
    }

    @Test
    void scores() {
        assertScore("BRAY", "BWRG", 1, 1);
        assertScore("WWAY", "BWRG", 1, 0);
        assertScore("RGBA", "BBWW", 0, 1);
        assertScore("WWBB", "BBWW", 0, 4);
        assertScore("AAYG", "BWRG", 1, 0);
        assertScore("YAGR", "RGAY", 0, 4);
    }

    @Test
    void rowsAreRandom() {
        int[] counts = new int[24];
        Set<Integer> rows = new HashSet<>();
        for (int i = 0; i < 3000; i++) {
            MMRow row = MMRow.create();
            int code = 0;
            for (int place = 0; place < 4; place++) {
                int colour = row.getPeg(place).ordinal();
                counts[6 * place + colour]++;
                code = 6 * code + colour;
            }
            rows.add(code);
        }
        assertTrue(rows.size() > 648);
        assertTrue(Arrays.stream(counts).allMatch(count -> count > 3000 / 12));
    }

    @Test
    void solverWinsInNine() {
        for (String secret : List.of("BBBB", "WWBB", "RGAY", "YYAY", "GBGW")) {
            MM.newGame(MMRow.create(secret));
            do {
                assertTrue(MM.getCurrentTurn() < 9, secret);
                MM.addGuess(MMGuess.guess());
            } while (!MM.getScore(MM.getCurrentTurn() - 1).perfect());
        }
    }
}
