/** A slot overlaps one that is booked. */
public class ClashException extends Exception {
    private static final long serialVersionUID = 1;

    public ClashException(String message) {
        super(message);
    }
}
