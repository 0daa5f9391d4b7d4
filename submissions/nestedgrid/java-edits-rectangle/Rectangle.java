import java.awt.Color;

// Edited: the fields are open, so that the grid can move its rectangles about.
public class Rectangle {
    int x, y, size, borderSize;
    Color color;
    boolean visible, selected;

    public Rectangle(int x, int y, int size, Color color, boolean visible, boolean selected) {
        this.x = x;
        this.y = y;
        this.size = size;
        this.color = color;
        this.visible = visible;
        this.selected = selected;
    }

    boolean holds(int left, int top) {
        return x <= left && left < x + size && y <= top && top < y + size;
    }

    public int getX() { return x; }
    public int getY() { return y; }
    public int getSize() { return size; }
    public Color getColor() { return color; }
    public boolean isVisible() { return visible; }
    public boolean isSelected() { return selected; }
    public int getBorderSize() { return borderSize; }
    public void setBorderSize(int borderSize) { this.borderSize = borderSize; }
}
