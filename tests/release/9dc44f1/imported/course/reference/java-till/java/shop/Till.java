package shop;

public class Till {
    public static int gross(int net) { return net + net / 5; }

    public static int change(int paid, int due) { return paid - due; }
}
