class BackgammonTest {
    static void require(boolean ok) {
        if (!ok) {
            System.out.println("BUG");
            System.exit(0);
        }
    }

    public static void main(String[] args) {
        BackgammonBoard white = new BackgammonBoard();
        BackgammonBoard black = new BackgammonBoard();
        try {
            probe(white, false, 19, 1);
            probe(black, true, 4, -1);
            require(white.getBarBlackCount() == 1 && black.getBarWhiteCount() == 1);
            System.out.println("CORRECT");
            System.exit(0);
        } catch (Throwable problem) {
            require(false);
        }
    }

    static void probe(BackgammonBoard board, boolean black, int start, int step) {
        board.setPoint(start, 3, black);
        board.setPoint(start + step, 2, !black);
        board.setPoint(start + 2 * step, 1, !black);
        for (int distance : new int[] {1, -1, 5}) {
            board.move(start, start + distance * step);
            require(board.getPointCount(start) == 3);
        }
        board.setPoint(12, 1, black);
        board.move(12, 12 + 7 * step);
        require(board.getPointCount(12) == 1);
        board.move(start, start + 3 * step);
        require(board.getPointCount(start) == 2 && board.getPointCount(start + 3 * step) == 1);
        board.move(start, start + 2 * step);
        require(board.getPointBlack(start + 2 * step) == black);
    }
}
