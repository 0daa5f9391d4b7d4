/** A move or a file breaks the rules. The message says how. */
final class QuoridorRefusal extends Exception {
    private static final long serialVersionUID = 1L;

    QuoridorRefusal(String reason) {
        super(reason);
    }
}
