import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;

class RoomTest {
    private final Room room = new Room();

    @Test
    void theHourBeforeABookingIsFree() throws ClashException {
        room.book(new Slot(9, 11));
        assertTrue(room.isFree(new Slot(8, 9)));
    }

    @Test
    void aPartOfABookingCannotBeCancelled() throws ClashException {
        room.book(new Slot(9, 11));
        assertThrows(NoSuchElementException.class, () -> room.cancel(new Slot(9, 10)));
    }

    @Test
    void theWholeDayIsFreeAtFirst() {
        assertEquals(new Slot(0, 24), room.firstFree(24));
    }
}
