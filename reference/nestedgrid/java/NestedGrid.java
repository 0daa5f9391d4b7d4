import java.awt.Color;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** A square board of blocks, and a selection among them. An impossible operation does nothing. */
public class NestedGrid {
    public static final int MAX_SIZE = 512;

    // A block's children are kept in this order, which runs anticlockwise.
    private static final int UPPER_RIGHT = 0;
    private static final int UPPER_LEFT = 1;
    private static final int LOWER_LEFT = 2;
    private static final int LOWER_RIGHT = 3;
    private static final int ROOT = -1;

    // For each quarter, in the order above, the quarter that its new block comes from.
    private static final int[] CLOCKWISE = {UPPER_LEFT, LOWER_LEFT, LOWER_RIGHT, UPPER_RIGHT};
    private static final int[] ANTICLOCKWISE = {LOWER_RIGHT, UPPER_RIGHT, UPPER_LEFT, LOWER_LEFT};
    private static final int[] TOP_TO_BOTTOM = {LOWER_RIGHT, LOWER_LEFT, UPPER_LEFT, UPPER_RIGHT};
    private static final int[] LEFT_TO_RIGHT = {UPPER_LEFT, UPPER_RIGHT, LOWER_RIGHT, LOWER_LEFT};

    /** A node of the tree. It holds no position, so turning it only reorders children. */
    private static final class Block {
        final Color color;
        Block[] children = {};

        Block(Color color) {
            this.color = color;
        }

        boolean isLeaf() {
            return children.length == 0;
        }
    }

    private final int maxLevels;
    private final Color[] palette;
    private final Block root;
    // ROOT, then each quarter on the way down to the selection. Its length is the selection's level.
    private final List<Integer> path = new ArrayList<>(List.of(ROOT));

    public NestedGrid(int mxLevels, Color[] palette) {
        this.maxLevels = mxLevels;
        this.palette = palette.clone();
        root = new Block(palette[0]);
        split(root);
    }

    /** Selects the parent. */
    public void moveUp() {
        if (hasParent()) {
            path.remove(path.size() - 1);
        }
    }

    /** Selects the upper right child. */
    public void moveDown() {
        if (!selected().isLeaf()) {
            path.add(UPPER_RIGHT);
        }
    }

    /** Selects the next sibling anticlockwise. */
    public void moveLeft() {
        moveRound(1);
    }

    /** Selects the next sibling clockwise. */
    public void moveRight() {
        moveRound(3);
    }

    /** Gives the selected leaf four children, unless it is on the last level. */
    public void smash() {
        boolean isLeaf = selected().isLeaf();
        boolean hasRoom = path.size() < maxLevels;
        if (isLeaf && hasRoom) {
            split(selected());
        }
    }

    /** Turns the selected block a quarter. */
    public void rotate(boolean clockwise) {
        rearrange(selected(), clockwise ? CLOCKWISE : ANTICLOCKWISE);
    }

    /** Mirrors the selected block: top and bottom if {@code horizontally}, or else left and right. */
    public void swap(boolean horizontally) {
        rearrange(selected(), horizontally ? TOP_TO_BOTTOM : LEFT_TO_RIGHT);
    }

    /** A new rectangle for every block. */
    public Rectangle[] rectanglesToDraw() {
        return draw(root, List.of(ROOT), 0, 0).toArray(new Rectangle[0]);
    }

    private boolean hasParent() {
        return path.size() > 1;
    }

    private Block selected() {
        Block block = root;
        for (int step = 1; step < path.size(); step++) {
            block = block.children[path.get(step)];
        }
        return block;
    }

    private void moveRound(int steps) {
        int last = path.size() - 1;
        if (hasParent()) {
            path.set(last, (path.get(last) + steps) % 4);
        }
    }

    private Color randomColor() {
        return palette[ThreadLocalRandom.current().nextInt(palette.length)];
    }

    private void split(Block block) {
        block.children = new Block[4];
        for (int quarter = 0; quarter < 4; quarter++) {
            block.children[quarter] = new Block(randomColor());
        }
    }

    private static void rearrange(Block block, int[] sources) {
        Block[] before = block.children.clone();
        for (int quarter = 0; quarter < before.length; quarter++) {
            block.children[quarter] = before[sources[quarter]];
            rearrange(block.children[quarter], sources);
        }
    }

    private List<Rectangle> draw(Block block, List<Integer> route, int x, int y) {
        int size = MAX_SIZE >> (route.size() - 1);
        boolean visible = block.isLeaf();
        Rectangle rectangle = new Rectangle(x, y, size, block.color, visible, route.equals(path));
        if (block.isLeaf()) {
            rectangle.setBorderSize(size * edgesTouched(x, y, size));
        }
        List<Rectangle> rectangles = new ArrayList<>(List.of(rectangle));
        for (int quarter = 0; quarter < block.children.length; quarter++) {
            int across = quarter == UPPER_RIGHT || quarter == LOWER_RIGHT ? size / 2 : 0;
            int down = quarter == LOWER_LEFT || quarter == LOWER_RIGHT ? size / 2 : 0;
            List<Integer> below = new ArrayList<>(route);
            below.add(quarter);
            rectangles.addAll(draw(block.children[quarter], below, x + across, y + down));
        }
        return rectangles;
    }

    private static int edgesTouched(int x, int y, int size) {
        boolean leftOrRight = x == 0 || x + size == MAX_SIZE;
        boolean topOrBottom = y == 0 || y + size == MAX_SIZE;
        return (leftOrRight ? 1 : 0) + (topOrBottom ? 1 : 0);
    }
}
