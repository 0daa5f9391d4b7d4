public class NestedGridTester {
    public static void main(String[] args) {
        NestedGrid grid = new NestedGrid(7, ColorTemplate.SERENITY_NOW);
        grid.moveDown();
        grid.smash();
        int border = 0;
        for (Rectangle r : grid.rectanglesToDraw()) {
            if (r.isVisible()) border += r.getBorderSize();
        }
        System.out.println(border == 4 * NestedGrid.MAX_SIZE ? "CORRECT" : "BUG");
    }
}
