import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JUnit 5 suite that covers every feature. */
class QuoridorTest {
    private static Quoridor played(String moves) {
        Quoridor game = new Quoridor();
        for (String move : moves.split(" ")) assertTrue(game.move(move), move);
        return game;
    }

    private static void choice(String position, String refused, String accepted) {
        Quoridor game = new Quoridor();
        assertTrue(game.loadPosition(position));
        assertFalse(game.move(refused), refused);
        assertTrue(game.move(accepted), accepted);
    }

    @Test
    void pawns() {
        choice("B: c4\nW: d4", "d5", "e4");
        choice("B: c4, d4v\nW: d4", "e4", "d5");
        choice("B: c4, d4v\nW: d4, d3h", "d3", "d5");
        choice("W: c4, c3v\nB: e1", "d4", "b4");
    }

    @Test
    void walls() {
        choice("W: e9, b5v\nB: e1", "b5h", "b4h");
        choice("W: e9, b5v\nB: e1", "b6v", "b7v");
        choice("B: e1, d8v\nW: e9, e8v", "e7h", "e6h");
        choice("B: e1, a1v, a3v, a5v, b1v, b3v, b5v, c1v, c3v, c5v, h1v\nW: e9", "f5h", "e2");
    }

    @Test
    void replay() {
        Quoridor game = played("d9 b4v d8");
        assertTrue(game.enterReplay());
        assertFalse(game.move("e2"));
        assertFalse(game.stepForward());
        assertTrue(game.jumpToStart());
        assertEquals("1.1", game.nextMove());
        assertEquals(10, game.wallsLeft("black"));
        assertTrue(game.jumpToFinal());
        assertEquals("2.2", game.nextMove());
        assertTrue(game.stepBackward() && game.stepBackward() && game.exitReplay());
        assertEquals(List.of("d9"), game.moves());
    }

    @Test
    void endings() {
        assertTrue(played("d9 e2 c9 e3 b9 e4 a9 e5 a8 e6 a7 e7 a6 e8 a5 e9").identifyWin());
        Quoridor drawn = played("e8 e2 e9 e1 e8 e2 e9 e1 e8");
        assertEquals("draw", drawn.result());
        assertFalse(drawn.move("a1h"));
        assertTrue(drawn.enterReplay());
        assertFalse(drawn.exitReplay());
        Quoridor resigned = played("e8 e2");
        assertTrue(resigned.resign("black"));
        assertEquals("white_won", resigned.result());
    }

    @Test
    void path() {
        assertEquals("black", played("d8v e8v").hasPath("e7h"));
    }

    @Test
    void files(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("game.txt");
        assertTrue(played("e8").saveGame(file.toString(), false));
        assertFalse(played("d9").saveGame(file.toString(), false));
        assertEquals(List.of("1. e8"), Files.readAllLines(file));
        Quoridor game = new Quoridor();
        assertFalse(game.loadGame(Files.writeString(file, "1. e8 a5\n").toString()));
        assertTrue(game.loadGame(Files.writeString(file, "1. e8 1-0\n").toString()));
        assertTrue(game.isReplay());
    }
}
