package mutagrade.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The flags that code sets as it runs, once JaCoCo has instrumented it. */
public final class Probes {
    private static final Map<String, boolean[]> FLAGS = new HashMap<>();

    private Probes() { }

    /** Each instrumented class calls this for its flags. */
    public static synchronized boolean[] of(String name, int count) {
        boolean[] flags = FLAGS.get(name);
        if (flags == null || flags.length != count) {
            flags = new boolean[count];
            FLAGS.put(name, flags);
        }
        return flags;
    }

    /** The numbers of the flags that were set since the last call, by class. */
    static synchronized Map<String, Object> take() {
        Map<String, Object> taken = new HashMap<>();
        for (Map.Entry<String, boolean[]> entry : FLAGS.entrySet()) {
            boolean[] flags = entry.getValue();
            List<Object> set = new ArrayList<>();
            for (int number = 0; number < flags.length; number++) {
                if (flags[number]) {
                    set.add(number);
                    flags[number] = false;
                }
            }
            if (!set.isEmpty()) {
                taken.put(entry.getKey(), set);
            }
        }
        return taken;
    }
}
