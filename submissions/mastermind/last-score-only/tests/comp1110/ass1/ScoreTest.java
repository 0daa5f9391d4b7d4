package comp1110.ass1;

import static org.junit.Assert.assertEquals;

import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** A JUnit 4 suite for the handout's examples. It tests neither create nor the solver. */
public class ScoreTest {
    @Rule
    public Timeout limit = Timeout.seconds(20);

    private static String score(String guess, String secret) {
        return MMRow.create(guess).getScore(MMRow.create(secret)).toString();
    }

    @Test
    public void distinctColours() {
        assertEquals("CORRECT!", score("bwrg", "bwrg"));
        assertEquals("1B 1W", score("bray", "bwrg"));
    }

    @Test
    public void repeatedColours() {
        assertEquals("1B 0W", score("wway", "bwrg"));
        assertEquals("0B 1W", score("rgba", "bbww"));
        assertEquals("0B 4W", score("wwbb", "bbww"));
    }
}
