import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Squares, walls and paths: the geometry of the board. Squares and walls are their names. */
final class QuoridorBoard {
    private static final int[][] DIRECTIONS = {{0, -1}, {1, 0}, {-1, 0}, {0, 1}};

    private QuoridorBoard() {}

    static boolean isSquare(String text) {
        return text.length() == 2 && isWithin(text, 'i', '9');
    }

    static boolean isWall(String text) {
        return text.length() == 3 && isWithin(text, 'h', '8') && "hv".indexOf(text.charAt(2)) >= 0;
    }

    private static boolean isWithin(String text, char lastColumn, char lastRow) {
        char column = text.charAt(0);
        char row = text.charAt(1);
        return column >= 'a' && column <= lastColumn && row >= '1' && row <= lastRow;
    }

    /** The name that lies so far away. It may be off the board. */
    static String shift(String square, int columns, int rows) {
        return new String(new char[] {(char) (square.charAt(0) + columns), (char) (square.charAt(1) + rows)});
    }

    /** The two walls that could stand between neighbouring squares. */
    static List<String> blockers(String square, String target) {
        String corner = square.compareTo(target) < 0 ? square : target;
        if (square.charAt(0) == target.charAt(0)) {
            return List.of(corner + "h", shift(corner, -1, 0) + "h");
        }
        return List.of(corner + "v", shift(corner, 0, -1) + "v");
    }

    /** The neighbouring square, or null if the edge or a wall is in the way. */
    static String step(Set<String> walls, String square, int columns, int rows) {
        String target = shift(square, columns, rows);
        if (!isSquare(target)) {
            return null;
        }
        List<String> between = blockers(square, target);
        return walls.contains(between.get(0)) || walls.contains(between.get(1)) ? null : target;
    }

    /** Every square that the pawn may go to. */
    static List<String> pawnTargets(Set<String> walls, String pawn, String opponent) {
        List<String> targets = new ArrayList<>();
        for (int[] direction : DIRECTIONS) {
            String target = step(walls, pawn, direction[0], direction[1]);
            if (opponent.equals(target)) {
                targets.addAll(jumps(walls, opponent, direction[0], direction[1]));
            } else {
                targets.add(target);
            }
        }
        targets.removeAll(Collections.singleton(null));
        return targets;
    }

    /** The landings of a pawn that meets the opponent. Null stands for one that is shut off. */
    static List<String> jumps(Set<String> walls, String opponent, int columns, int rows) {
        String behind = step(walls, opponent, columns, rows);
        String oneSide = step(walls, opponent, rows, columns);
        String otherSide = step(walls, opponent, -rows, -columns);
        return behind != null ? List.of(behind) : Arrays.asList(oneSide, otherSide);
    }

    static boolean crosses(Set<String> walls, String wall) {
        return walls.contains(wall.substring(0, 2) + (wall.endsWith("h") ? "v" : "h"));
    }

    static boolean overlaps(Set<String> walls, String wall) {
        int columns = wall.endsWith("h") ? 1 : 0;
        int rows = 1 - columns;
        for (int along = -1; along <= 1; along++) {
            if (walls.contains(shift(wall, columns * along, rows * along) + wall.charAt(2))) {
                return true;
            }
        }
        return false;
    }

    /** Whether some path leads to the row. Pawns are no obstacle. */
    static boolean reaches(Set<String> walls, String start, char goalRow) {
        return leadsThere(walls, start, goalRow, new HashSet<>());
    }

    private static boolean leadsThere(Set<String> walls, String square, char goalRow, Set<String> seen) {
        if (square.charAt(1) == goalRow) {
            return true;
        }
        seen.add(square);
        // Forward comes first, so that on an open board the search walks straight to the goal.
        int forward = goalRow < square.charAt(1) ? 1 : -1;
        for (int[] direction : DIRECTIONS) {
            String target = step(walls, square, direction[0], direction[1] * forward);
            if (target != null && !seen.contains(target) && leadsThere(walls, target, goalRow, seen)) {
                return true;
            }
        }
        return false;
    }
}
