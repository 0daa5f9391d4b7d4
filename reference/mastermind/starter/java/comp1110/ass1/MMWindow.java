package comp1110.ass1;

import java.awt.AWTError;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.HeadlessException;
import java.awt.RenderingHints;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.KeyStroke;
import javax.swing.SwingUtilities;

/** Play Mastermind on your own code: run this class. This file is not marked. */
public final class MMWindow {
    private static final int PEGS = 4;
    private static final int WIDE = 400;
    private static final int STEP = 40;
    private static final int TOP = 82;
    private static final int SHELF = TOP + STEP * MM.ROWS - 12;
    private static final String LETTERS = "BWRGAY";
    private static final int[] PAINTS = {0x212121, 0xfafafa, 0xc62828, 0x2e7d32, 0x4dd0e1, 0xfdd835};
    private static final Color PAPER = new Color(0xf6f1e7);
    private static final Color WOOD = new Color(0xd9c7a5);
    private static final Color LIT = new Color(0xefe3c8);
    private static final Color HOLE = new Color(0xb09c76);
    private static final Color INK = new Color(0x3b3225);
    private static final Color FOOLISH = new Color(0xff6d00);
    private static final Color ALARM = new Color(0xb3261e);
    private static final String HELP = "Click or type four colours, then press Enter.";

    /** A row that has been played. Drawing reads only these, so it never runs your code. */
    private record Turn(String row, int black, int white, boolean[] foolish) {
    }

    /** Something that went wrong in your code, in words for the window. */
    private static final class Trouble extends RuntimeException {
        private static final long serialVersionUID = 1;

        Trouble(String message) {
            super(message);
        }
    }

    private final JFrame frame = new JFrame();
    private final JLabel message = new JLabel("", JLabel.CENTER);
    private final List<Turn> history = new ArrayList<>();
    private String secret = "";
    private String draft = "";
    private boolean thinking;

    public static void main(String[] args) {
        System.setProperty("awt.useSystemAAFontSettings", "on");
        try {
            MMWindow window = new MMWindow();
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
        board.setPreferredSize(new Dimension(WIDE, SHELF + 54));
        board.addMouseListener(new MouseAdapter() {
            @Override
            public void mousePressed(MouseEvent event) {
                int index = Math.floorDiv(event.getX() - 56, 48);
                if (event.getY() > SHELF && index >= 0 && index < LETTERS.length()) {
                    act(() -> place(LETTERS.charAt(index)));
                }
            }
        });
        for (char letter : LETTERS.toCharArray()) {
            bind(String.valueOf(letter), () -> place(letter));
        }
        message.setPreferredSize(new Dimension(WIDE, 56));
        message.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
        message.setBorder(BorderFactory.createEmptyBorder(0, 12, 0, 12));
        JPanel buttons = new JPanel();
        buttons.setOpaque(false);
        buttons.add(button("Undo", "BACK_SPACE", this::undo));
        buttons.add(button("Guess", "ENTER", this::play));
        buttons.add(button("Solver (S)", "S", this::askSolver));
        buttons.add(button("New (N)", "N", this::newGame));
        frame.getContentPane().setBackground(PAPER);
        frame.add(board, BorderLayout.NORTH);
        frame.add(message, BorderLayout.CENTER);
        frame.add(buttons, BorderLayout.SOUTH);
        frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        frame.setResizable(false);
        frame.pack();
        act(this::newGame);
        frame.setVisible(true);
    }

    private JButton button(String label, String key, Callable<String> action) {
        JButton button = new JButton(label);
        button.setFocusable(false);
        button.setBackground(LIT);
        button.addActionListener(event -> act(action));
        bind(key, action);
        return button;
    }

    private void bind(String key, Callable<String> action) {
        for (String stroke : List.of(key, "shift " + key)) {
            frame.getRootPane().registerKeyboardAction(
                    event -> act(action), KeyStroke.getKeyStroke(stroke), JComponent.WHEN_IN_FOCUSED_WINDOW);
        }
    }

    /** Does something, and shows what it says or what went wrong. */
    private void act(Callable<String> action) {
        if (thinking) {
            return;
        }
        try {
            String said = action.call();
            say(outcome().isEmpty() ? said : outcome(), INK);
        } catch (Exception trouble) {
            System.err.println(trouble.getMessage());
            say(String.valueOf(trouble.getMessage()), ALARM);
        }
        String turn = "guess " + (history.size() + 1) + " of " + MM.ROWS;
        frame.setTitle("Mastermind: " + (outcome().isEmpty() ? turn : outcome()));
        frame.repaint();
    }

    private void say(String text, Color color) {
        message.setText("<html><center>" + text.replace("&", "&amp;").replace("<", "&lt;"));
        message.setForeground(color);
    }

    private String outcome() {
        if (!history.isEmpty() && history.get(history.size() - 1).black() == PEGS) {
            return "Found in " + history.size() + "!";
        }
        return history.size() == MM.ROWS ? "No rows are left." : "";
    }

    private String newGame() {
        history.clear();
        draft = "";
        drawSecret();
        return HELP;
    }

    private void drawSecret() {
        secret = "";
        MM.newGame(null);
        secret = rowFrom("create", () -> MMRow.create());
        MM.newGame(MMRow.create(secret));
    }

    private String place(char letter) {
        if (draft.length() < PEGS && outcome().isEmpty()) {
            draft += letter;
        }
        return HELP;
    }

    private String undo() {
        draft = draft.substring(0, Math.max(0, draft.length() - 1));
        return HELP;
    }

    private String play() {
        if (draft.length() < PEGS) {
            return "A guess needs four pegs.";
        }
        if (secret.isEmpty()) {
            drawSecret();
        }
        // The board would keep a score that cannot be drawn, so one is tried first.
        MMScore score = call("getScore", () -> MMRow.create(draft).getScore(MMRow.create(secret)));
        if (score == null || Math.min(score.getExact(), score.getColor()) < 0
                || score.getExact() + score.getColor() > PEGS) {
            throw new Trouble("getScore returned " + score + ", which is not a score of at most four pins.");
        }
        boolean[] foolish = call("getScore", () -> {
            MM.addGuess(MMRow.create(draft));
            return MM.getAdvice(MM.getCurrentTurn() - 1).getBadMove();
        });
        history.add(new Turn(draft, score.getExact(), score.getColor(), foolish));
        draft = "";
        String pins = score.getExact() + " black and " + score.getColor() + " white.";
        for (boolean peg : foolish) {
            if (peg) {
                return pins + " A ringed peg is foolish: an earlier score speaks against it.";
            }
        }
        return pins;
    }

    /** A solver may think for a long time, so it does that beside the window. */
    private String askSolver() {
        if (outcome().isEmpty()) {
            thinking = true;
            new Thread(this::think).start();
        }
        return "Your solver is thinking...";
    }

    private void think() {
        try {
            String row = rowFrom("guess", MMWindow::guess);
            afterThinking(() -> {
                draft = row;
                return play();
            });
        } catch (Trouble trouble) {
            afterThinking(() -> {
                throw trouble;
            });
        }
    }

    private void afterThinking(Callable<String> action) {
        SwingUtilities.invokeLater(() -> {
            thinking = false;
            act(action);
        });
    }

    /** The handout allows your solver's class two names, and this file must compile with either. */
    private static MMRow guess() throws ReflectiveOperationException {
        boolean isRenamed = MMWindow.class.getResource("MMGuess.class") != null;
        Method guess = Class.forName("comp1110.ass1.MMGuess" + (isRenamed ? "" : "er")).getDeclaredMethod("guess");
        guess.setAccessible(true);
        return (MMRow) guess.invoke(null);
    }

    private static String rowFrom(String name, Callable<MMRow> method) {
        MMRow row = call(name, method);
        StringBuilder letters = new StringBuilder();
        for (int place = 0; place < PEGS; place++) {
            int at = place;
            if (row == null || call("getPeg", () -> row.getPeg(at)) == null) {
                throw new Trouble(name + " returned " + row + ", which is not a row of four pegs.");
            }
            letters.append(row.getPeg(place).name().charAt(0));
        }
        return letters.toString();
    }

    /** Calls one of your methods. */
    private static <T> T call(String name, Callable<T> method) {
        try {
            return method.call();
        } catch (Exception | Error caught) {
            Throwable thrown = caught instanceof InvocationTargetException ? caught.getCause() : caught;
            thrown = thrown instanceof ExceptionInInitializerError ? thrown.getCause() : thrown;
            String said = thrown.getMessage() == null ? "" : thrown.getMessage();
            if (said.endsWith("is not written yet")) {
                throw new Trouble(said + ".");
            }
            String place = "";
            for (StackTraceElement step : thrown.getStackTrace()) {
                if (place.isEmpty() && step.getModuleName() == null) {
                    place = " (" + step.getFileName() + ", line " + step.getLineNumber() + ")";
                }
            }
            String what = thrown.getClass().getSimpleName() + (said.isEmpty() ? "" : ": " + said);
            throw new Trouble(String.format("%s threw %.110s%s", name, what, place));
        }
    }

    private void draw(Graphics2D pen) {
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 14));
        band(pen, 0, SHELF, WOOD);
        band(pen, 0, 54, INK);
        text(pen, 56, 27, "Secret", PAPER);
        for (int place = 0; place < PEGS; place++) {
            peg(pen, 128 + 48 * place, 27, outcome().isEmpty() ? '?' : secret.charAt(place));
        }
        for (int turn = 0; turn < MM.ROWS; turn++) {
            drawRow(pen, turn, TOP + STEP * turn);
        }
        band(pen, SHELF, 54, HOLE);
        for (int index = 0; index < LETTERS.length(); index++) {
            peg(pen, 80 + 48 * index, SHELF + 27, LETTERS.charAt(index));
        }
    }

    private void drawRow(Graphics2D pen, int number, int y) {
        boolean isNext = number == history.size() && outcome().isEmpty();
        if (isNext) {
            band(pen, y - STEP / 2, STEP, LIT);
        }
        Turn unplayed = new Turn(isNext ? draft : "", 0, 0, new boolean[PEGS]);
        Turn turn = number < history.size() ? history.get(number) : unplayed;
        text(pen, 56, y, String.valueOf(number + 1), INK);
        for (int place = 0; place < PEGS; place++) {
            int x = 128 + 48 * place;
            if (turn.foolish()[place]) {
                disc(pen, x, y, 20, FOOLISH);
                disc(pen, x, y, 17, WOOD);
            }
            if (place < turn.row().length()) {
                peg(pen, x, y, turn.row().charAt(place));
            } else {
                disc(pen, x, y, 6, HOLE);
            }
            int pinX = 330 + 16 * (place % 2);
            int pinY = y - 8 + 16 * (place / 2);
            if (place < turn.black() + turn.white()) {
                disc(pen, pinX, pinY, 7, INK);
                disc(pen, pinX, pinY, 6, new Color(PAINTS[place < turn.black() ? 0 : 1]));
            } else {
                disc(pen, pinX, pinY, 3, HOLE);
            }
        }
    }

    private static void peg(Graphics2D pen, int x, int y, char letter) {
        int index = LETTERS.indexOf(letter);
        disc(pen, x, y, 15, y < 54 ? HOLE : INK);
        disc(pen, x, y, 14, index < 0 ? HOLE : new Color(PAINTS[index]));
        text(pen, x, y, String.valueOf(letter), "BRG".indexOf(letter) < 0 ? INK : PAPER);
    }

    private static void band(Graphics2D pen, int top, int height, Color color) {
        pen.setColor(color);
        pen.fillRect(0, top, pen.getClipBounds().x + pen.getClipBounds().width, height);
    }

    private static void disc(Graphics2D pen, int x, int y, int radius, Color color) {
        pen.setColor(color);
        pen.fillOval(x - radius, y - radius, 2 * radius, 2 * radius);
    }

    private static void text(Graphics2D pen, int x, int y, String words, Color color) {
        pen.setColor(color);
        pen.drawString(words, x - pen.getFontMetrics().stringWidth(words) / 2, y + 5);
    }
}
