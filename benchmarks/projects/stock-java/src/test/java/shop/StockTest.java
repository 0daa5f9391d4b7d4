package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StockTest {
    private final Stock stock = new Stock();

    @BeforeEach
    void fill() {
        stock.add("fig", 5);
        stock.add("date", 1);
    }

    @Test
    void anUnknownItemCountsAsNone() {
        assertThat(stock.count("plum")).isEqualTo(0);
    }

    @Test
    void anAddedItemIsCounted() {
        assertThat(stock.count("fig")).isEqualTo(5);
    }

    @Test
    void amountsAddUp() {
        stock.add("fig", 2);
        assertThat(stock.count("fig")).isEqualTo(7);
    }

    @Test
    void addingNothingIsRefused() {
        assertThatThrownBy(() -> stock.add("fig", 0)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void addingLessThanNothingIsRefused() {
        assertThatThrownBy(() -> stock.add("fig", -1)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void takingLeavesTheRest() {
        stock.take("fig", 2);
        assertThat(stock.count("fig")).isEqualTo(3);
    }

    @Test
    void takingTooMuchIsRefused() {
        assertThatThrownBy(() -> stock.take("fig", 6)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void anItemThatHasRunOutIsForgotten() {
        stock.take("fig", 5);
        assertThat(stock.scarce(9)).containsExactly("date");
    }

    @Test
    void scarceItemsAreInOrder() {
        assertThat(stock.scarce(9)).containsExactly("date", "fig");
    }

    @Test
    void theLimitItselfIsNotScarce() {
        assertThat(stock.scarce(5)).containsExactly("date");
    }

    @Test
    void fullBoxesAreCounted() {
        assertThat(stock.boxes("fig", 5)).isEqualTo(1);
    }

    @Test
    void aBoxThatIsNotFullIsCounted() {
        assertThat(stock.boxes("fig", 2)).isEqualTo(3);
    }
}
