package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How many of each item a shop has. */
public class Stock {
    private final Map<String, Integer> counts = new TreeMap<>();

    /** Adds a positive amount of an item. */
    public void add(String item, int amount) {
        if (amount <= 0) {
            throw new IllegalArgumentException("The amount must be positive.");
        }
        counts.put(item, count(item) + amount);
    }

    /** Takes some of an item, and forgets an item of which none is left. */
    public void take(String item, int amount) {
        int left = count(item) - amount;
        if (left < 0) {
            throw new IllegalStateException("There is too little " + item + ".");
        }
        if (left == 0) {
            counts.remove(item);
        } else {
            counts.put(item, left);
        }
    }

    public int count(String item) {
        return counts.getOrDefault(item, 0);
    }

    /** The items of which there are fewer than a limit, in alphabetical order. */
    public List<String> scarce(int limit) {
        List<String> items = new ArrayList<>();
        for (String item : counts.keySet()) {
            if (count(item) < limit) {
                items.add(item);
            }
        }
        return items;
    }

    /** The boxes that an item fills, counting one that is not full. */
    public int boxes(String item, int size) {
        return (count(item) + size - 1) / size;
    }
}
