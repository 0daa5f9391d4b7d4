import java.awt.Color;

/** A square board of blocks. README.md has the rules. An impossible operation does nothing. */
public class NestedGrid {
    public static final int MAX_SIZE = 512;

    /** Makes a selected root with four leaves, coloured at random from the palette. */
    public NestedGrid(int mxLevels, Color[] palette) {}

    /** Selects the parent. */
    public void moveUp() {}

    /** Selects the upper right child. */
    public void moveDown() {}

    /** Selects the next sibling anticlockwise. */
    public void moveLeft() {}

    /** Selects the next sibling clockwise. */
    public void moveRight() {}

    /** Gives the selected leaf four children, unless it is on the last level. */
    public void smash() {}

    /** Turns the selected block a quarter. */
    public void rotate(boolean clockwise) {}

    /** Mirrors the selected block: top and bottom if {@code horizontally}, or else left and right. */
    public void swap(boolean horizontally) {}

    /** A rectangle for every block. */
    public Rectangle[] rectanglesToDraw() {
        return new Rectangle[0];
    }
}
