import java.awt.Color;
import java.util.Arrays;

/** A block, whose kids are in reading order. */
class Quad {
    final Quad parent;
    final Color color;
    Quad[] kids;

    Quad(Quad parent, Color color) {
        this.parent = parent;
        this.color = color;
    }

    Quad sibling(int... next) {
        return parent.kids[next[Arrays.asList(parent.kids).indexOf(this)]];
    }

    void reorder(int[] from) {
        if (kids == null) return;
        kids = new Quad[] {kids[from[0]], kids[from[1]], kids[from[2]], kids[from[3]]};
        for (Quad kid : kids) kid.reorder(from);
    }
}
