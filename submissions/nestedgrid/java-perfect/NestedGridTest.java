import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.Color;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NestedGridTest {
    /** Down, up, left, right, smash, clockwise, anticlockwise, flip (top to bottom) and mirror, by initial. */
    private static NestedGrid after(String moves) {
        NestedGrid grid = new NestedGrid(4, ColorTemplate.SERENITY_NOW);
        for (char move : moves.toCharArray()) {
            switch (move) {
                case 'd' -> grid.moveDown();
                case 'u' -> grid.moveUp();
                case 'l' -> grid.moveLeft();
                case 'r' -> grid.moveRight();
                case 's' -> grid.smash();
                case 'c', 'a' -> grid.rotate(move == 'c');
                default -> grid.swap(move == 'f');
            }
        }
        return grid;
    }

    private static List<String> places(String moves, Predicate<Rectangle> wanted) {
        return Arrays.stream(after(moves).rectanglesToDraw())
                .filter(wanted)
                .map(r -> r.getX() + "," + r.getY() + "," + r.getSize())
                .sorted()
                .collect(Collectors.toList());
    }

    private static void assertSelected(String place, String moves) {
        assertEquals(List.of(place), places(moves, Rectangle::isSelected), moves);
    }

    private static void assertSmallLeafAt(String corner, String moves) {
        assertTrue(places(moves, Rectangle::isVisible).contains(corner + ",64"), moves);
    }

    @Test
    void movesSelectTheRightBlock() {
        assertSelected("0,0,512", "u");
        assertSelected("256,0,256", "d");
        assertSelected("0,0,256", "dl");
        assertSelected("256,256,256", "dr");
        assertSelected("256,0,256", "drrrr");
        assertSelected("256,0,256", "ds");
        assertSelected("256,0,256", "dsdu");
    }

    @Test
    void onlyLeavesAboveTheLastLevelAreSmashed() {
        assertEquals(10, places("dsds", Rectangle::isVisible).size());
        assertEquals(10, places("dsdsds", Rectangle::isVisible).size());
        assertEquals(10, places("dsdsus", Rectangle::isVisible).size());
    }

    @Test
    void turnsReachTheSmallestLeaves() {
        assertSmallLeafAt("448,448", "dsdsuuc");
        assertSmallLeafAt("0,0", "dsdsuua");
        assertSmallLeafAt("448,448", "dsdsuuf");
        assertSmallLeafAt("0,0", "dsdsuum");
        assertSmallLeafAt("448,192", "dsdsuc");
    }

    @Test
    void cornersTouchTwoEdges() {
        assertEquals(4, places("", r -> r.isVisible() && r.getBorderSize() == 512).size());
    }

    @Test
    void coloursComeFromThePalette() {
        Set<Color> seen = new HashSet<>();
        for (int i = 0; i < 20; i++) {
            for (Rectangle r : new NestedGrid(3, new Color[] {Color.RED, Color.BLUE}).rectanglesToDraw()) {
                if (r.isVisible()) seen.add(r.getColor());
            }
        }
        assertEquals(Set.of(Color.RED, Color.BLUE), seen);
    }
}
