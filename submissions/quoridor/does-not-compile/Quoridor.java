/** A semicolon is missing. */
public class Quoridor {
    public String toMove() {
        return "white"
    }
}
