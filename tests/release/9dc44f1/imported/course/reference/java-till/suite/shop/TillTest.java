package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class TillTest {
    @ParameterizedTest
    @CsvFileSource(resources = "/gross.csv")
    void gross(int net, int want) { assertEquals(want, Till.gross(net)); }

    @Test
    void change() { assertEquals(7, Till.change(10, 3)); }
}
