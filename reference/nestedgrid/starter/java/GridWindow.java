import java.awt.AWTError;
import java.awt.BasicStroke;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.GridLayout;
import java.awt.HeadlessException;
import java.util.ArrayList;
import java.util.List;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.KeyStroke;
import javax.swing.SwingUtilities;

/** Play the nested grid on your own code: run this class. This file is not marked. */
public final class GridWindow {
    private static final int SIDE = 512;
    private static final int MARGIN = 16;
    private static final int LEVELS = 7;
    private static final Color[] PALETTE = ColorTemplate.SERENITY_NOW;
    private static final Color PAPER = new Color(0xf6f6f2);
    private static final Color EMPTY = new Color(0xe2e2dc);
    private static final Color INK = new Color(0x22252b);
    private static final Color CURSOR = new Color(0xffe600);
    private static final Color ALARM = new Color(0xb3261e);
    private static final String HELP =
            "Bring the target colour to the edge of the board. The yellow frame is the selected block.";
    private static final String NEW = "new NestedGrid";
    private static final String READ = "rectanglesToDraw";

    /** A call of your code. */
    private interface Move {
        void make() throws Exception;
    }

    /** A copy of one of your rectangles. Drawing reads only these, so it never runs your code. */
    private record Square(int x, int y, int size, Color color) {
    }

    private final JFrame frame = new JFrame();
    private final JPanel panel = new JPanel(new GridLayout(0, 1, 0, 8));
    private final JLabel score = new JLabel("", JLabel.CENTER);
    private final JLabel message = new JLabel("", JLabel.CENTER);
    private final List<Square> leaves = new ArrayList<>();
    private final List<Square> chosen = new ArrayList<>();
    private NestedGrid grid;
    private int points;

    public static void main(String[] args) {
        System.setProperty("awt.useSystemAAFontSettings", "on");
        try {
            GridWindow window = new GridWindow();
            SwingUtilities.invokeLater(window::open);
        } catch (HeadlessException | AWTError | LinkageError noDisplay) {
            System.err.println("The window needs a display, and a Java that is not the headless kind.");
            System.exit(1);
        }
    }

    private void open() {
        JPanel board = new JPanel() {
            @Override
            protected void paintComponent(Graphics pen) {
                draw((Graphics2D) pen);
            }
        };
        board.setOpaque(false);
        board.setPreferredSize(new Dimension(SIDE + 2 * MARGIN, SIDE + 2 * MARGIN));
        score.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 26));
        score.setForeground(INK);
        JLabel target = new JLabel("Target colour", JLabel.CENTER);
        target.setOpaque(true);
        target.setBackground(PALETTE[0]);
        target.setForeground(Color.BLACK);
        panel.setOpaque(false);
        panel.setBorder(BorderFactory.createEmptyBorder(MARGIN, 0, MARGIN, MARGIN));
        panel.add(score);
        panel.add(target);
        button("Parent (Up)", "UP", "moveUp", () -> grid.moveUp());
        button("Child (Down)", "DOWN", "moveDown", () -> grid.moveDown());
        button("Sibling (Left)", "LEFT", "moveLeft", () -> grid.moveLeft());
        button("Sibling (Right)", "RIGHT", "moveRight", () -> grid.moveRight());
        button("Smash (S)", "S", "smash", () -> grid.smash());
        button("Clockwise (C)", "C", "rotate", () -> grid.rotate(true));
        button("Anticlockwise (A)", "A", "rotate", () -> grid.rotate(false));
        button("Flip top, bottom (F)", "F", "swap", () -> grid.swap(true));
        button("Mirror left, right (M)", "M", "swap", () -> grid.swap(false));
        button("New game (N)", "N", NEW, this::newGame);
        message.setPreferredSize(new Dimension(SIDE, 46));
        message.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
        message.setBorder(BorderFactory.createEmptyBorder(0, MARGIN, 10, MARGIN));
        frame.getContentPane().setBackground(PAPER);
        frame.add(board, BorderLayout.CENTER);
        frame.add(panel, BorderLayout.EAST);
        frame.add(message, BorderLayout.SOUTH);
        frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        frame.setResizable(false);
        frame.pack();
        act(NEW, this::newGame);
        frame.setVisible(true);
    }

    private void button(String label, String key, String name, Move move) {
        JButton button = new JButton(label);
        button.setFocusable(false);
        button.setBackground(EMPTY);
        button.addActionListener(event -> act(name, move));
        panel.add(button);
        for (String stroke : List.of(key, "shift " + key)) {
            frame.getRootPane().registerKeyboardAction(
                    event -> act(name, move), KeyStroke.getKeyStroke(stroke), JComponent.WHEN_IN_FOCUSED_WINDOW);
        }
    }

    private void newGame() throws Exception {
        grid = null;
        clear();
        grid = new NestedGrid(LEVELS, PALETTE.clone());
    }

    /** Makes a move, and shows the board or what went wrong. */
    private void act(String name, Move move) {
        String trouble = grid == null ? attempt(NEW, this::newGame) : attempt(name, move);
        trouble = trouble.isEmpty() ? attempt(READ, this::read) : trouble;
        if (trouble.isEmpty() && leaves.isEmpty()) {
            trouble = "There is nothing to draw yet: " + READ + " returned no visible rectangle.";
        } else if (trouble.isEmpty() && chosen.size() != 1) {
            trouble = "One block should be selected, but " + chosen.size() + " are.";
        }
        if (!trouble.isEmpty()) {
            System.err.println(trouble);
        }
        String text = trouble.isEmpty() ? HELP : trouble.replace("&", "&amp;").replace("<", "&lt;");
        message.setText("<html><center>" + text);
        message.setForeground(trouble.isEmpty() ? INK : ALARM);
        score.setText("Score " + points);
        frame.setTitle("Nested grid: score " + points);
        frame.repaint();
    }

    /** What went wrong in your code and where, or nothing. */
    private static String attempt(String name, Move move) {
        try {
            move.make();
            return "";
        } catch (Exception | Error caught) {
            Throwable thrown = caught instanceof ExceptionInInitializerError ? caught.getCause() : caught;
            String place = "";
            for (StackTraceElement step : thrown.getStackTrace()) {
                if (place.isEmpty() && step.getModuleName() == null) {
                    place = " (" + step.getFileName() + ", line " + step.getLineNumber() + ")";
                }
            }
            String said = thrown.getMessage() == null ? "" : ": " + thrown.getMessage();
            return String.format("%s threw %.140s%s", name, thrown.getClass().getSimpleName() + said, place);
        }
    }

    private void clear() {
        leaves.clear();
        chosen.clear();
        points = 0;
    }

    private void read() throws Exception {
        clear();
        Rectangle[] blocks = grid.rectanglesToDraw();
        for (Rectangle block : blocks == null ? new Rectangle[0] : blocks) {
            Square square = new Square(block.getX(), block.getY(), block.getSize(), block.getColor());
            if (block.isVisible()) {
                leaves.add(square);
                points += PALETTE[0].equals(block.getColor()) ? block.getBorderSize() : 0;
            }
            if (block.isSelected()) {
                chosen.add(square);
            }
        }
    }

    private void draw(Graphics2D pen) {
        fill(pen, new Square(0, 0, SIDE, EMPTY));
        leaves.forEach(leaf -> fill(pen, leaf));
        for (Square block : chosen) {
            // The frame lies outside the block, so that the smallest one still shows its colour.
            Square around = new Square(block.x() - 3, block.y() - 3, block.size() + 6, CURSOR);
            outline(pen, around, 7, INK);
            outline(pen, around, 3, CURSOR);
        }
    }

    private static void fill(Graphics2D pen, Square block) {
        pen.setColor(block.color() == null ? EMPTY : block.color());
        pen.fillRect(MARGIN + block.x(), MARGIN + block.y(), block.size(), block.size());
        outline(pen, block, 1, INK);
    }

    private static void outline(Graphics2D pen, Square block, int width, Color color) {
        pen.setColor(color);
        pen.setStroke(new BasicStroke(width));
        pen.drawRect(MARGIN + block.x(), MARGIN + block.y(), block.size(), block.size());
    }
}
