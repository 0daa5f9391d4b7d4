import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class MoveTest {
    /** Moves one of two men from point 12, and gives both counts, whether it holds the point, and the bar. */
    static String outcome(boolean black, int distance, int others) {
        BackgammonBoard board = new BackgammonBoard();
        int end = black ? 12 - distance : 12 + distance;
        board.setPoint(12, 2, black);
        board.setPoint(end, others, !black);
        board.move(12, end);
        int there = board.getPointCount(end);
        boolean holds = there > 0 && board.getPointBlack(end) == black;
        int bar = black ? board.getBarWhiteCount() : board.getBarBlackCount();
        return board.getPointCount(12) + " " + there + " " + holds + " " + bar;
    }

    static int leftAfterLeavingTheBoard() {
        BackgammonBoard board = new BackgammonBoard();
        board.setPoint(22, 1, false);
        board.move(22, 24);
        return board.getPointCount(22);
    }

    @Test
    public void plainMove() {
        assertEquals("1 1 true 0", outcome(false, 6, 0));
        assertEquals("1 1 true 0", outcome(true, 6, 0));
    }

    @Test
    public void tooFar() {
        assertEquals("2 0 false 0", outcome(false, 7, 0));
        assertEquals("2 0 false 0", outcome(true, 7, 0));
    }

    @Test
    public void backwards() {
        assertEquals("2 0 false 0", outcome(false, -1, 0));
        assertEquals("2 0 false 0", outcome(true, -1, 0));
    }

    @Test
    public void blocked() {
        assertEquals("2 2 false 0", outcome(false, 3, 2));
        assertEquals("2 2 false 0", outcome(true, 3, 2));
    }

    @Test
    public void hit() {
        assertEquals("1 1 true 1", outcome(false, 3, 1));
        assertEquals("1 1 true 1", outcome(true, 3, 1));
    }

    @Test
    public void offTheBoard() {
        assertEquals(1, leftAfterLeavingTheBoard());
    }
}
