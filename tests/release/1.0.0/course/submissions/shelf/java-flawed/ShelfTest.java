import static org.junit.Assert.*;
import org.junit.Test;

public class ShelfTest {
    @Test(expected = IllegalArgumentException.class) public void zero() { new Shelf().add("fig", 0); }

    @Test public void sum() {
        Shelf shelf = new Shelf();
        shelf.add("fig", 1);
        shelf.add("fig", 2);
        assertEquals(3, shelf.total());
        shelf.price(1.0);
    }
}
