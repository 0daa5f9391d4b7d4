package game;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class MainTest {
    @Test
    public void sampleIsCorrect() {
        assertEquals("The game data is correct", Main.verdict("src/main/resources/game.json"));
    }
}
