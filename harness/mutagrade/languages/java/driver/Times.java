package mutagrade.driver;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;

/** The values of java.time, to and from the protocol's dates, times and durations. */
final class Times {
    private static final BigInteger MILLION = BigInteger.valueOf(1_000_000);
    private static final long MOST_DAYS = 999_999_998;

    private Times() { }

    static boolean isTime(Class<?> type) {
        return type.getPackageName().equals("java.time") && !type.getName().startsWith("java.time.Clock");
    }

    /** What the protocol has no room for, such as a Period or an odd nanosecond, is a record of its text. */
    static Object write(Object given) {
        Object value = given instanceof ZonedDateTime ? ((ZonedDateTime) given).toOffsetDateTime() : given;
        if (value instanceof Duration) {
            Duration length = (Duration) value;
            if (length.getNano() % 1000 == 0 && Math.abs(length.toDays()) <= MOST_DAYS) {
                BigInteger whole = BigInteger.valueOf(length.getSeconds()).multiply(MILLION);
                return Values.tagged("duration", whole.add(BigInteger.valueOf(length.getNano() / 1000)).toString());
            }
        }
        String kind = value instanceof LocalDate ? "date"
                : value instanceof LocalTime || value instanceof OffsetTime ? "time"
                : value instanceof LocalDateTime || value instanceof OffsetDateTime || value instanceof Instant ? "datetime" : null;
        String text = value.toString();
        if (kind != null) {
            boolean inYears = kind.equals("time") || Character.isDigit(text.charAt(0)) && !text.startsWith("0000");
            if (inYears && (kind.equals("date") || ((TemporalAccessor) value).get(ChronoField.NANO_OF_SECOND) % 1000 == 0)) {
                return Values.tagged(kind, text.replace("Z", "+00:00"));
            }
        }
        return Records.written(given, Json.object("text", text));
    }

    /** The first class for this kind of value that fits the type. */
    static Object fit(String kind, String text, Class<?> type) {
        for (Object candidate : candidates(kind, text)) {
            if (type.isInstance(candidate)) {
                return candidate;
            }
        }
        return Arguments.MISFIT;
    }

    private static List<Object> candidates(String kind, String text) {
        boolean offset = text.matches(".*:.*[-+].*");
        switch (kind) {
            case "date":
                return List.of(LocalDate.parse(text));
            case "time":
                return List.of(offset ? OffsetTime.parse(text) : LocalTime.parse(text));
            case "datetime":
                if (!offset) {
                    return List.of(LocalDateTime.parse(text));
                }
                OffsetDateTime moment = OffsetDateTime.parse(text);
                return List.of(moment, moment.toZonedDateTime(), moment.toInstant());
            default:
                BigInteger[] parts = new BigInteger(text).divideAndRemainder(MILLION);
                return List.of(Duration.ofSeconds(parts[0].longValue(), parts[1].longValue() * 1000));
        }
    }
}
