package mutagrade.driver;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Notes what a call prints, and what it does to its arguments. */
final class Effects {
    /** Of one request's output. A flood of debugging lines must not make the reply too large to send. */
    private static final int MOST_BYTES = 2 << 20;

    private final Map<Long, Object> objects;
    private final Printed printed = new Printed();
    /** How each object among the arguments is written, which must be the same before and after. */
    private Map<Object, Object> known;
    private final Map<String, Object> shapes = Json.object();
    private List<Object> sent;
    /** The names of the keyword arguments, which are the last. */
    private List<String> keywords;
    private Object[] passed;
    private Object[] before;

    Effects(Map<Long, Object> objects) {
        this.objects = objects;
    }

    /** Begins a request. */
    void listen() {
        printed.room = MOST_BYTES;
        Console.copyTo(printed);
    }

    /** Begins a call, and gives its arguments. Java has no keywords, so they follow in the order written. */
    List<Object> positional(List<Object> args) {
        sent = args;
        keywords = List.of();
        Object last = args.isEmpty() ? null : args.get(args.size() - 1);
        if (last instanceof Map && "keywords".equals(Json.map(last).get("$"))) {
            Map<String, Object> named = Json.map(Json.map(last).get("v"));
            keywords = new ArrayList<>(named.keySet());
            sent = new ArrayList<>(args.subList(0, args.size() - 1));
            sent.addAll(named.values());
        }
        return sent;
    }

    /** Notes that an object came as this JSON, and is to be written so again. */
    void cameAs(Object object, Object json) {
        known = known == null ? new IdentityHashMap<>() : known;
        known.put(object, json);
    }

    /** Notes that an object was made from a record with these fields. */
    void madeFrom(Object object, Map<String, Object> fields) {
        shapes.put(object.getClass().getSimpleName(), new ArrayList<Object>(fields.keySet()));
    }

    /** Takes a copy of the arguments that are about to be passed, one for each that was sent. */
    void watch(Object[] arguments) throws ReflectiveOperationException {
        for (int i = 0; i < arguments.length; i++) {
            Object given = sent.get(i);
            boolean plain = given instanceof Map ? !Json.map(given).containsKey("$ref") : given instanceof List;
            if (plain || arguments[i] instanceof char[] || arguments[i] instanceof StringBuilder) {
                before = before == null ? new Object[arguments.length] : before;
                before[i] = new Copy().write(arguments[i]);
            }
        }
        passed = arguments;
    }

    /** Ends a call, and gives its value with any effects that it had. */
    Object around(Object value) {
        List<Object> changed = before == null ? List.of() : changed();
        before = null;
        known = null;
        String text = printed.take();
        return text.isEmpty() && changed.isEmpty() ? value : Json.object("$", "effects", "v", value, "printed", text, "changed", changed);
    }

    private List<Object> changed() {
        List<Object> changed = new ArrayList<>();
        Map<String, Object> named = Json.object();
        int fixed = before.length - keywords.size();
        boolean keywordChanged = false;
        for (int i = 0; i < before.length; i++) {
            Object after = before[i] == null ? null : after(i);
            boolean differs = before[i] != null && !before[i].equals(after);
            if (i >= fixed) {
                named.put(keywords.get(i - fixed), differs ? after : sent.get(i));
                keywordChanged |= differs;
            } else if (differs) {
                changed.add(Arrays.asList(i, after));
            }
        }
        if (keywordChanged) {
            changed.add(List.of(fixed, Values.tagged("keywords", named)));
        }
        return changed;
    }

    private Object after(int position) {
        try {
            return new Copy().write(passed[position]);
        } catch (ReflectiveOperationException | RuntimeException | StackOverflowError unreadable) {
            // A getter of the student's has failed, which it did not before the call.
            return new Values(objects).remote(passed[position]);
        }
    }

    /** Writes an argument without using it up. */
    private final class Copy extends Reading {
        Copy() {
            super(objects, 0, shapes);
        }

        @Override
        Object compound(Object value) throws ReflectiveOperationException {
            return known != null && known.containsKey(value) ? known.get(value) : super.compound(value);
        }

        @Override
        Map<String, Object> remote(Object value) {
            if (known == null || !known.containsKey(value)) {
                cameAs(value, super.remote(value));
            }
            return Json.map(known.get(value));
        }

        @Override
        Object iterated(Object value) {
            return remote(value);
        }
    }

    /** A call's output. What there is no room for is still told apart, by its length and checksum. */
    private static final class Printed extends ByteArrayOutputStream {
        private int room;
        private long cut;
        private CRC32 checksum;

        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            int kept = Math.min(length, room);
            super.write(bytes, start, kept);
            room -= kept;
            if (kept < length) {
                checksum = cut == 0 ? new CRC32() : checksum;
                checksum.update(bytes, start + kept, length - kept);
                cut += length - kept;
            }
        }

        synchronized String take() {
            String text = size() == 0 ? "" : toString(StandardCharsets.UTF_8).replace("\r\n", "\n");
            text = cut == 0 ? text : text + "[" + cut + " more bytes, checksum " + checksum.getValue() + "]";
            reset();
            cut = 0;
            return text;
        }
    }
}
