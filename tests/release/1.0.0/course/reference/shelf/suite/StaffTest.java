import static org.junit.Assert.*;
import org.junit.Test;

public class StaffTest {
    @Test public void aNewShelfIsEmpty() { assertNull(new Shelf().first()); }
    @Test public void thePriceRises() {
        Shelf shelf = new Shelf();
        shelf.add("fig", 1);
        assertEquals(1, shelf.price(2.0) - shelf.price(1.0), 0);
    }
}
