import java.io.IOException;
import java.nio.file.*;
import java.util.*;

public class Shelf {
    public enum Level { EMPTY, STOCKED }

    private final TreeMap<String, Integer> counts = new TreeMap<>();

    public void add(String name, int count) {
        if (count < 1) throw new IllegalArgumentException("too few");
        counts.put(name, count(name) + count);
    }

    public void addEach(List<String> names) { for (String name : names) add(name, 1); }
    public void addCounts(Map<String, Integer> more) { more.forEach(this::add); }
    public void merge(Shelf other) { addCounts(other.counts()); }
    public int count(String name) { return counts.getOrDefault(name, 0); }
    public int total() { return counts.values().stream().mapToInt(n -> n).sum(); }
    public boolean has(String name) { return counts.containsKey(name); }
    public Set<String> names() { return new HashSet<>(counts.keySet()); }
    public Map<String, Integer> counts() { return new HashMap<>(counts); }

    public Map<Integer, List<String>> byCount() {
        Map<Integer, List<String>> found = new HashMap<>();
        counts.forEach((name, n) -> found.computeIfAbsent(n, key -> new ArrayList<>()).add(name));
        return found;
    }

    public int[] span() {
        if (counts.isEmpty()) return new int[] {0, 0};
        return new int[] {Collections.min(counts.values()), Collections.max(counts.values())};
    }

    public String nameAt(int index) { return new ArrayList<>(counts.keySet()).get(index); }
    public String first() { return counts.isEmpty() ? null : counts.firstKey(); }
    public double price(double each) { return total() * each * 2; }
    public double cheapest() { return counts.isEmpty() ? Double.POSITIVE_INFINITY : 0.25; }
    public Level level() { return counts.isEmpty() ? Level.EMPTY : Level.STOCKED; }

    public Shelf copy() {
        Shelf other = new Shelf();
        other.merge(this);
        return other;
    }

    public void save(String path) throws IOException { Files.writeString(Path.of(path), total() + " items\n"); }
    public static int boxes(int items) { return (items + 6) / 6; }
}
