/** The hours from start up to, but not including, end. */
public record Slot(int start, int end) {
    public Slot {
        if (start < 0 || end > 24 || start >= end) {
            throw new IllegalArgumentException("a slot is at least an hour of one day");
        }
    }

    public boolean overlaps(Slot other) {
        return start < other.end && other.start < end;
    }
}
