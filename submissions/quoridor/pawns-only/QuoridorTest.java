import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

/** A weak JUnit 4 suite: one game, played to its end. */
public class QuoridorTest {
    @Test
    public void blackWins() {
        Quoridor game = new Quoridor();
        for (String move : "d9 e2 c9 e3 b9 e4 a9 e5 a8 e6 a7 e7 a6 e8 a5 e9".split(" ")) assertTrue(game.move(move));
        assertTrue(game.identifyWin());
        assertEquals("black_won", game.result());
    }
}
