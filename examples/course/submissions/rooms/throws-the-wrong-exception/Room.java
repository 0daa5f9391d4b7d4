import java.util.ArrayList;
import java.util.List;

/** One room's bookings for one day. */
public class Room {
    private final List<Slot> booked = new ArrayList<>();

    public void book(Slot slot) throws ClashException {
        if (!isFree(slot)) {
            throw new ClashException(slot + " is taken");
        }
        booked.add(slot);
    }

    public void cancel(Slot slot) {
        if (!booked.remove(slot)) {
            throw new IllegalStateException(slot + " is not booked");
        }
    }

    public boolean isFree(Slot slot) {
        return booked.stream().noneMatch(slot::overlaps);
    }

    public Slot firstFree(int hours) {
        for (int start = 0; start + hours <= 24; start++) {
            Slot slot = new Slot(start, start + hours);
            if (isFree(slot)) {
                return slot;
            }
        }
        return null;
    }
}
