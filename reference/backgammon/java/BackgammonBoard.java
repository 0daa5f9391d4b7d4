import java.util.Arrays;

/**
 * A backgammon board without dice or turns: 24 points, a bar, and the rules for moving one man.
 * White moves towards point 23, and black towards point 0. An empty point reads as black.
 */
public class BackgammonBoard {
    private static final int POINTS = 24;
    private static final int MAX_MOVE = 6;

    private final int[] counts = new int[POINTS];
    private final boolean[] blacks = new boolean[POINTS];
    private int barBlack;
    private int barWhite;

    public BackgammonBoard() {
        Arrays.fill(blacks, true);
    }

    public int getPointCount(int point) {
        return onBoard(point) ? counts[point] : 0;
    }

    public boolean getPointBlack(int point) {
        return onBoard(point) ? blacks[point] : true;
    }

    public void setPoint(int point, int count, boolean black) {
        if (onBoard(point) && count >= 0) {
            counts[point] = count;
            blacks[point] = black || count == 0;
        }
    }

    public int getBarBlackCount() {
        return barBlack;
    }

    public int getBarWhiteCount() {
        return barWhite;
    }

    public void move(int fromPoint, int toPoint) {
        boolean black = getPointBlack(fromPoint);
        if (!isLegal(fromPoint, toPoint, black)) {
            return;
        }
        boolean hit = opponents(toPoint, black) == 1;
        if (hit) {
            sendToBar(!black);
        }
        int staying = getPointCount(fromPoint) - 1;
        int standing = hit ? 1 : getPointCount(toPoint) + 1;
        setPoint(fromPoint, staying, black);
        setPoint(toPoint, standing, black);
    }

    private boolean isLegal(int fromPoint, int toPoint, boolean black) {
        int distance = black ? fromPoint - toPoint : toPoint - fromPoint;
        boolean onBoard = onBoard(fromPoint) && onBoard(toPoint);
        boolean hasMan = getPointCount(fromPoint) > 0;
        boolean inReach = distance >= 1 && distance <= MAX_MOVE;
        boolean blocked = opponents(toPoint, black) >= 2;
        return onBoard && hasMan && inReach && !blocked;
    }

    private int opponents(int point, boolean black) {
        return getPointBlack(point) == black ? 0 : getPointCount(point);
    }

    private void sendToBar(boolean black) {
        if (black) {
            barBlack++;
        } else {
            barWhite++;
        }
    }

    private static boolean onBoard(int point) {
        return point >= 0 && point < POINTS;
    }
}
