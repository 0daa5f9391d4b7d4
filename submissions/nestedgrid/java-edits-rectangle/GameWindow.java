import java.awt.Color;
import java.awt.Graphics;
import javax.swing.JFrame;
import javax.swing.JPanel;

public class GameWindow extends JPanel {
    private static final long serialVersionUID = 1;
    private final transient NestedGrid grid = new NestedGrid(7, ColorTemplate.SERENITY_NOW);

    @Override
    protected void paintComponent(Graphics g) {
        for (Rectangle r : grid.rectanglesToDraw()) {
            g.setColor(r.isVisible() ? r.getColor() : Color.BLACK);
            if (r.isVisible()) g.fillRect(r.getX(), r.getY(), r.getSize(), r.getSize());
            else g.drawRect(r.getX(), r.getY(), r.getSize(), r.getSize());
        }
    }

    public static void main(String[] args) {
        JFrame frame = new JFrame("Nested grid");
        frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        frame.add(new GameWindow());
        frame.setSize(540, 560);
        frame.setVisible(true);
    }
}
