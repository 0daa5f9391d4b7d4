package shop;

public class Till {
    public static int gross(int net) { return 0; }

    public static int change(int paid, int due) { return 0; }
}
