/** Your board. README.md has the rules. */
public class BackgammonBoard {
    /** Makes a board with no men on it. */
    public BackgammonBoard() {
    }

    /** How many men stand on the point. */
    public int getPointCount(int point) {
        throw new UnsupportedOperationException("write getPointCount");
    }

    /** True if the men on the point are black, and false if they are white. */
    public boolean getPointBlack(int point) {
        throw new UnsupportedOperationException("write getPointBlack");
    }

    /** Replaces what stands on the point. Ignores a point that is off the board. */
    public void setPoint(int point, int count, boolean black) {
        throw new UnsupportedOperationException("write setPoint");
    }

    /** How many black men have been hit. */
    public int getBarBlackCount() {
        throw new UnsupportedOperationException("write getBarBlackCount");
    }

    /** How many white men have been hit. */
    public int getBarWhiteCount() {
        throw new UnsupportedOperationException("write getBarWhiteCount");
    }

    /** Moves one man. If the move is not legal, changes nothing. */
    public void move(int fromPoint, int toPoint) {
        throw new UnsupportedOperationException("write move");
    }
}
