/** The hours from start up to, but not including, end. */
public record Slot(int start, int end) {
    public boolean overlaps(Slot other) {
        throw new UnsupportedOperationException();
    }
}
