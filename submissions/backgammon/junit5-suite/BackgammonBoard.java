public class BackgammonBoard {
    private int[] men = new int[24];
    private boolean[] black = new boolean[24];
    private int[] bar = new int[2];

    public BackgammonBoard() {}

    private boolean exists(int p) { return p >= 0 && p <= 23; }

    public int getPointCount(int p) { return exists(p) ? men[p] : 0; }

    public boolean getPointBlack(int p) { return exists(p) && black[p]; }

    public int getBarBlackCount() { return bar[1]; }

    public int getBarWhiteCount() { return bar[0]; }

    public void setPoint(int p, int count, boolean isBlack) {
        if (!exists(p)) return;
        men[p] = count;
        black[p] = isBlack;
    }

    public void move(int from, int to) {
        if (!exists(from) || !exists(to)) return;
        if (men[from] < 1) return;
        int steps = black[from] ? from - to : to - from;
        if (steps < 1 || steps > 6) return;
        if (men[to] > 0 && black[to] != black[from]) {
            if (men[to] > 1) return;
            bar[black[to] ? 1 : 0]++;
            men[to] = 0;
        }
        men[from]--;
        men[to]++;
        black[to] = black[from];
    }
}
