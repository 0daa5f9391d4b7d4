package mutagrade.driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs test classes with each framework that the request names, and gathers their outcomes. */
final class Suite extends Run {
    /** A framework is found by its name, as its class exists only where its jars do. */
    interface Framework {
        void run(List<Class<?>> classes, Suite suite);
    }

    private final Map<String, List<Object>> tests = new LinkedHashMap<>();
    private final List<Object> errors = new ArrayList<>();
    private final Map<String, Object> selectors = new LinkedHashMap<>();
    private boolean anyFailed;

    Suite(Workspace space, Map<String, Object> request) {
        super(space, request);
        reply.put("tests", List.of());
        reply.put("errors", errors);
    }

    @Override
    void perform() throws ReflectiveOperationException {
        List<Class<?>> classes = new ArrayList<>();
        for (String entry : space.entries) {
            Class<?> type = Class.forName(entry, false, space.loader());
            if (!Modifier.isAbstract(type.getModifiers())) {
                classes.add(type);
            }
        }
        Watch.called = false;
        for (Object library : Json.list(request.get("libraries"))) {
            if (((String) library).startsWith("junit") && !shouldStop()) {
                String name = "mutagrade.driver.J" + ((String) library).substring(1);
                ((Framework) Class.forName(name).getDeclaredConstructor().newInstance()).run(classes, this);
            }
        }
        report();
    }

    @Override
    void exited(int status) {
        errors.add(Json.object("$", "raised", "types", List.of("System.exit"), "message", "", "place", "", "limit", "exit"));
        report();
        // The framework is parked in the middle of a test.
        reply.put("spent", true);
    }

    @Override
    void failed(Map<String, Object> error) {
        errors.add(error);
        report();
    }

    synchronized boolean shouldStop() {
        return anyFailed && Boolean.TRUE.equals(request.get("stop"));
    }

    /** Notes "passed", "failed" or "skipped". A test's first outcome stands. */
    synchronized void outcome(String name, String outcome, Throwable error) {
        anyFailed |= outcome.equals("failed");
        tests.putIfAbsent(name, Arrays.asList(name, outcome, error == null ? null : Values.raised(error, space)));
    }

    /** What selects the one test to run, or null to run them all. */
    String only() {
        return (String) request.get("only");
    }

    /** Notes what selects a test whose name does not. */
    synchronized void selector(String name, String selector) {
        if (request.containsKey("selectors")) {
            selectors.putIfAbsent(name, selector);
            reply.put("selectors", selectors);
        }
    }

    synchronized void error(Throwable error) {
        errors.add(Values.raised(error, space));
    }

    private synchronized void report() {
        reply.put("tests", new ArrayList<Object>(tests.values()));
        reply.put("called", Watch.called);
    }
}
