import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class SlotTest {
    @Test
    void aSlotLiesWithinOneDay() {
        assertEquals(24, new Slot(0, 24).end());
        assertThrows(IllegalArgumentException.class, () -> new Slot(-1, 3));
        assertThrows(IllegalArgumentException.class, () -> new Slot(23, 25));
        assertThrows(IllegalArgumentException.class, () -> new Slot(9, 9));
    }

    @Test
    void slotsOverlapOnlyIfTheyShareAnHour() {
        assertTrue(new Slot(9, 11).overlaps(new Slot(10, 12)));
        assertFalse(new Slot(9, 11).overlaps(new Slot(11, 12)));
        assertFalse(new Slot(11, 12).overlaps(new Slot(9, 11)));
    }
}
