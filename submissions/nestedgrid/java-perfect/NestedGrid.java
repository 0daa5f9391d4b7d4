import java.awt.Color;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

public class NestedGrid {
    public static final int MAX_SIZE = 512;

    /** Children run clockwise from the upper left. */
    private class Node {
        final Node parent;
        final int level;
        final Color color = palette[random.nextInt(palette.length)];
        final List<Node> children = new ArrayList<>();

        Node(Node parent) {
            this.parent = parent;
            level = parent == null ? 1 : parent.level + 1;
        }
    }

    private final Random random = new Random();
    private final int mxLevels;
    private final Color[] palette;
    private final Node root;
    private Node cursor;

    public NestedGrid(int mxLevels, Color[] palette) {
        this.mxLevels = mxLevels;
        this.palette = palette;
        root = cursor = new Node(null);
        smash();
    }

    public void moveUp() {
        if (cursor != root) cursor = cursor.parent;
    }

    public void moveDown() {
        if (!cursor.children.isEmpty()) cursor = cursor.children.get(1);
    }

    public void moveLeft() {
        for (int i = 0; i < 3; i++) moveRight();
    }

    public void moveRight() {
        if (cursor == root) return;
        List<Node> siblings = cursor.parent.children;
        cursor = siblings.get((siblings.indexOf(cursor) + 1) % 4);
    }

    public void smash() {
        while (cursor.level < mxLevels && cursor.children.size() < 4) cursor.children.add(new Node(cursor));
    }

    public void rotate(boolean clockwise) {
        turn(cursor, false, clockwise ? 1 : -1);
    }

    public void swap(boolean horizontally) {
        turn(cursor, true, horizontally ? 0 : 2);
    }

    private void turn(Node node, boolean reverse, int steps) {
        if (reverse) Collections.reverse(node.children);
        Collections.rotate(node.children, steps);
        for (Node child : node.children) turn(child, reverse, steps);
    }

    public Rectangle[] rectanglesToDraw() {
        List<Rectangle> all = new ArrayList<>();
        collect(root, 0, 0, MAX_SIZE, all);
        return all.toArray(new Rectangle[0]);
    }

    private void collect(Node node, int x, int y, int size, List<Rectangle> all) {
        Rectangle drawn = new Rectangle(x, y, size, node.color, node.children.isEmpty(), node == cursor);
        for (int edge : new int[] {x, y, x + size, y + size}) {
            if (edge % MAX_SIZE == 0) drawn.setBorderSize(drawn.getBorderSize() + size);
        }
        all.add(drawn);
        int half = size / 2;
        for (int i = 0; i < node.children.size(); i++) {
            collect(node.children.get(i), x + (i == 1 || i == 2 ? half : 0), y + i / 2 * half, half, all);
        }
    }
}
