public class Till {
    public static int gross(int net) { return net; }
}
