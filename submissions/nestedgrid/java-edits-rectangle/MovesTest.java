import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class MovesTest {
    private final NestedGrid grid = new NestedGrid(7, ColorTemplate.SERENITY_NOW);

    private String selection() {
        String found = "";
        for (Rectangle r : grid.rectanglesToDraw()) {
            if (r.isSelected()) found += r.getX() + "," + r.getY() + "," + r.getSize();
        }
        return found;
    }

    @Test
    public void upFromTheRoot() {
        grid.moveUp();
        assertEquals("0,0,512", selection());
    }

    @Test
    public void downThenLeft() {
        grid.moveDown();
        grid.moveLeft();
        assertEquals("0,0,256", selection());
    }

    @Test
    public void allTheWayRoundThenSmash() {
        grid.moveDown();
        for (int i = 0; i < 4; i++) grid.moveRight();
        grid.smash();
        assertEquals("256,0,256", selection());
    }
}
