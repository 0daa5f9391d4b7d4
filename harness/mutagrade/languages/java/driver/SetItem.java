package mutagrade.driver;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An item of a set, already written. Sets are sent with numbers in order of size, and the rest in order of text. */
final class SetItem implements Comparable<SetItem> {
    private final Object item;
    private final double size;
    private final BigInteger whole;
    private final String text;

    private SetItem(Object item) {
        this.item = item;
        Object kind = item instanceof Map ? Json.map(item).get("$") : null;
        String content = kind == null ? "" : String.valueOf(Json.map(item).get("v"));
        boolean small = item instanceof Number && !(item instanceof Double);
        whole = small ? BigInteger.valueOf(((Number) item).longValue()) : "int".equals(kind) ? new BigInteger(content, 16) : null;
        if ("float".equals(kind)) {
            size = content.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        } else {
            size = whole != null ? whole.doubleValue() : item instanceof Double ? (Double) item : 0;
        }
        text = whole == null ? String.valueOf(item) : "";
    }

    static List<Object> sorted(List<Object> items) {
        List<SetItem> keyed = new ArrayList<>();
        for (Object item : items) {
            keyed.add(new SetItem(item));
        }
        keyed.sort(null);
        List<Object> sorted = new ArrayList<>();
        for (SetItem each : keyed) {
            sorted.add(each.item);
        }
        return sorted;
    }

    @Override
    public int compareTo(SetItem other) {
        if (size != other.size) {
            return Double.compare(size, other.size);
        }
        if (whole != null && other.whole != null) {
            return whole.compareTo(other.whole);
        }
        return whole != null ? -1 : other.whole != null ? 1 : text.compareTo(other.text);
    }
}
