/** One room's bookings for one day. */
public class Room {
    public void book(Slot slot) throws ClashException {
        throw new UnsupportedOperationException();
    }

    public void cancel(Slot slot) {
        throw new UnsupportedOperationException();
    }

    public boolean isFree(Slot slot) {
        throw new UnsupportedOperationException();
    }

    public Slot firstFree(int hours) {
        throw new UnsupportedOperationException();
    }
}
