public class BackgammonTest {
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

    public static void main(String[] args) {
        boolean correct = leftAfterLeavingTheBoard() == 1;
        for (boolean black : new boolean[] {false, true}) {
            correct &= outcome(black, 6, 0).equals("1 1 true 0");
            correct &= outcome(black, 7, 0).equals("2 0 false 0");
            correct &= outcome(black, -1, 0).equals("2 0 false 0");
            correct &= outcome(black, 3, 2).equals("2 2 false 0");
            correct &= outcome(black, 3, 1).equals("1 1 true 1");
        }
        System.out.println(correct ? "CORRECT" : "BUG");
    }
}
