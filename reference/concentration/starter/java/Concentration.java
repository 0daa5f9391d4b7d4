/** Checks a recorded game of Concentration. README.md has the rules, the messages and the classes to add. */
public class Concentration {
    public static void main(String[] args) {
        // A run with no argument needs a message too.
        System.out.println(verdict(args[0]));
    }

    /** The message for the file at this path. */
    public static String verdict(String path) {
        throw new UnsupportedOperationException("verdict is not written yet");
    }
}
