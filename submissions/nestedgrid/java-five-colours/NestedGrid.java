import java.awt.Color;
import java.util.ArrayList;
import java.util.List;

public class NestedGrid {
    public static final int MAX_SIZE = 512;

    private final int mxLevels;
    private final Color[] palette;
    private final Quad root = new Quad(null, Color.WHITE);
    private Quad current = root;
    private int depth = 0;

    public NestedGrid(int mxLevels, Color[] palette) {
        this.mxLevels = mxLevels;
        this.palette = palette;
        smash();
    }

    public void moveUp() {
        if (current == root) return;
        current = current.parent;
        depth--;
    }

    public void moveDown() {
        if (current.kids == null) return;
        current = current.kids[1];
        depth++;
    }

    public void moveLeft() {
        if (current != root) current = current.sibling(2, 0, 3, 1);
    }

    public void moveRight() {
        if (current != root) current = current.sibling(1, 3, 0, 2);
    }

    public void smash() {
        if (current.kids != null || depth >= mxLevels) return;
        current.kids = new Quad[4];
        for (int i = 0; i < 4; i++) current.kids[i] = new Quad(current, palette[(int) (Math.random() * 5)]);
    }

    public void rotate(boolean clockwise) {
        current.reorder(clockwise ? new int[] {2, 0, 3, 1} : new int[] {1, 3, 0, 2});
    }

    public void swap(boolean horizontally) {
        current.reorder(horizontally ? new int[] {2, 3, 0, 1} : new int[] {1, 0, 3, 2});
    }

    public Rectangle[] rectanglesToDraw() {
        List<Rectangle> out = new ArrayList<>();
        add(root, 0, 0, MAX_SIZE, out);
        return out.toArray(new Rectangle[0]);
    }

    private void add(Quad quad, int x, int y, int size, List<Rectangle> out) {
        Rectangle r = new Rectangle(x, y, size, quad.color, quad.kids == null, quad == current);
        int far = MAX_SIZE - size;
        r.setBorderSize((x == 0 || x == far ? size : 0) + (y == 0 || y == far ? size : 0));
        out.add(r);
        for (int i = 0; quad.kids != null && i < 4; i++) {
            add(quad.kids[i], x + i % 2 * size / 2, y + i / 2 * size / 2, size / 2, out);
        }
    }
}
