import java.awt.Color;
import java.util.ArrayList;
import java.util.List;

/** Keeps one list of rectangles, and changes them in place. */
public class NestedGrid {
    static final int MAX_SIZE = 512;

    private final List<Rectangle> all = new ArrayList<>();
    private final Color[] palette;
    private final int smallest;
    private Rectangle cursor = new Rectangle(0, 0, MAX_SIZE, null, true, true);

    NestedGrid(int mxLevels, Color[] palette) {
        this.palette = palette;
        smallest = MAX_SIZE >> (mxLevels - 1);
        all.add(cursor);
        smash();
    }

    private void select(int x, int y, int size) {
        System.out.println("DEBUG select " + x + " " + y + " " + size);
        for (Rectangle r : all) {
            if (r.size == size && r.holds(x, y)) cursor = r;
        }
    }

    void moveUp() {
        select(cursor.x, cursor.y, cursor.size * 2);
    }

    void moveDown() {
        select(cursor.x + cursor.size / 2, cursor.y, cursor.size / 2);
    }

    void moveLeft() {
        sideways(false);
    }

    void moveRight() {
        sideways(true);
    }

    private void sideways(boolean clockwise) {
        int size = cursor.size;
        boolean onDiagonal = (cursor.x & size) == (cursor.y & size);
        if (onDiagonal == clockwise) select(cursor.x ^ size, cursor.y, size);
        else select(cursor.x, cursor.y ^ size, size);
    }

    void smash() {
        if (!cursor.visible || cursor.size <= smallest) {
            System.err.println("cannot smash here");
            return;
        }
        cursor.visible = false;
        cursor.color = null;
        int half = cursor.size / 2;
        for (int i = 0; i < 4; i++) {
            Color color = palette[(int) (Math.random() * palette.length)];
            all.add(0, new Rectangle(cursor.x + i % 2 * half, cursor.y + i / 2 * half, half, color, true, false));
        }
    }

    private List<Rectangle> inside() {
        List<Rectangle> found = new ArrayList<>(all);
        found.removeIf(r -> r.size >= cursor.size || !cursor.holds(r.x, r.y));
        return found;
    }

    void rotate(boolean clockwise) {
        for (Rectangle r : inside()) {
            int across = r.x - cursor.x;
            r.x = cursor.x + r.y - cursor.y;
            r.y = cursor.y + across;
        }
        swap(!clockwise);
    }

    void swap(boolean horizontally) {
        for (Rectangle r : inside()) {
            if (horizontally) r.y = 2 * cursor.y + cursor.size - r.y - r.size;
            else r.x = 2 * cursor.x + cursor.size - r.x - r.size;
        }
    }

    Rectangle[] rectanglesToDraw() {
        for (Rectangle r : all) {
            int far = MAX_SIZE - r.size;
            r.selected = r == cursor;
            r.borderSize = (r.x == 0 || r.x == far ? r.size : 0) + (r.y == 0 || r.y == far ? r.size : 0);
        }
        return all.stream().filter(r -> r.visible || r.selected).toArray(Rectangle[]::new);
    }
}
