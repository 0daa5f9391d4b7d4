package mutagrade.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs a project's JUnit 4 and JUnit 3 test classes. */
final class Junit4Tests implements ProjectDriver.Framework {
    @Override
    public void run(List<Class<?>> classes, Steps steps) {
        // A class may be run by a suite or by the class around it, and its tests count once.
        Set<String> done = new HashSet<>();
        for (Class<?> type : classes) {
            if (Junit4.holdsTests(type) && !steps.skips(type.getName()) && !done.contains(type.getName())) {
                steps.begin(type.getName(), null);
                new ClassRun(type, steps, done).run();
            }
        }
    }

    /** The run of one class, with whatever its runner brings in. */
    private static final class ClassRun extends RunListener {
        private final Class<?> type;
        private final Steps steps;
        private final Set<String> done;
        /** Cases with the same label have equal descriptions, so they are told apart by identity or by turn. */
        private final Map<Description, String> keys = new IdentityHashMap<>();
        private final List<Description> waiting = new ArrayList<>();
        private final Map<String, Integer> cases = new HashMap<>();
        private final Map<String, Integer> names = new HashMap<>();
        private Description running;
        private String outcome;
        private Throwable error;

        ClassRun(Class<?> type, Steps steps, Set<String> done) {
            this.type = type;
            this.steps = steps;
            this.done = done;
        }

        void run() {
            Runner runner = Request.aClass(type).getRunner();
            list(runner.getDescription());
            List<Description> all = new ArrayList<>(waiting);
            if (waiting.removeIf(test -> !isWanted(test))) {
                try {
                    new Wanted(all).apply(runner);
                } catch (NoTestsRemainException none) {
                    return;
                }
            }
            RunNotifier notifier = new RunNotifier();
            notifier.addListener(this);
            runner.run(notifier);
            steps.endGroup(type.getName(), null);
            for (Description test : all) {
                done.add(test.getClassName());
            }
        }

        private void list(Description test) {
            if (test.isTest() && test.getMethodName() != null) {
                String method = method(test);
                String family = test.getClassName() + "::" + method;
                int nth = cases.merge(family, 1, Integer::sum);
                keys.put(test, nth == 1 && method.equals(test.getMethodName()) ? family : family + "#" + nth);
                waiting.add(test);
            }
            for (Description child : test.getChildren()) {
                list(child);
            }
        }

        private boolean isWanted(Description test) {
            boolean isIncluded = isRefusal(test) || steps.tags.isEmpty() || isIn(test, steps.tags);
            return isIncluded && !isIn(test, steps.excludedTags) && !steps.skips(keys.get(test)) && !done.contains(test.getClassName());
        }

        private boolean isIn(Description test, List<Object> categories) {
            for (Category given : new Category[] {test.getAnnotation(Category.class), owner(test).getAnnotation(Category.class)}) {
                for (Class<?> category : given == null ? new Class<?>[0] : given.value()) {
                    if (isAmong(category, categories)) {
                        return true;
                    }
                }
            }
            return false;
        }

        private static boolean isAmong(Class<?> category, List<Object> names) {
            boolean found = names.contains(category.getName()) || category.getSuperclass() != null && isAmong(category.getSuperclass(), names);
            for (Class<?> wider : category.getInterfaces()) {
                found |= isAmong(wider, names);
            }
            return found;
        }

        @Override
        public void testStarted(Description test) {
            if (!isRefusal(test)) {
                if (!waiting.contains(test)) {
                    // A runner may make up its tests as it goes.
                    list(test);
                }
                running = waiting.remove(waiting.indexOf(test));
                outcome = "passed";
                steps.begin(keys.get(running), Junit4.name(test));
            }
        }

        @Override
        public void testFailure(Failure failure) {
            Description test = failure.getDescription();
            if (running == null || isRefusal(test)) {
                // A set of parameters has fixtures of its own, and a label in place of a class.
                steps.endGroup(owner(test).getName(), failure.getException());
            } else if (!outcome.equals("failed")) {
                outcome = "failed";
                error = failure.getException();
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            if (running != null && outcome.equals("passed")) {
                outcome = "skipped";
            }
        }

        @Override
        public void testIgnored(Description test) {
            testStarted(test);
            outcome = "skipped";
            testFinished(test);
        }

        @Override
        public void testFinished(Description test) {
            if (running == null) {
                return;
            }
            String name = Suite.numbered(Junit4.name(test), names.merge(Junit4.name(test), 1, Integer::sum));
            steps.end(keys.get(running), name, outcome, error, steps.wantsLabels ? labels(test) : null);
            running = null;
            // Before 4.13, a test's class is constructed before the test is said to start, so the next step is foreseen.
            Description next = waiting.isEmpty() ? null : waiting.get(0);
            if (next != null && next.getClassName().equals(test.getClassName())) {
                steps.begin(keys.get(next), Junit4.name(next));
            } else {
                steps.begin(owner(next == null ? test : next).getName(), null);
            }
        }

        private Map<String, Object> labels(Description test) {
            String method = method(test);
            return Labels.of(owner(test), Labels.method(owner(test), method), test.getMethodName().substring(method.length()));
        }

        private Class<?> owner(Description test) {
            try {
                return Class.forName(test.getClassName(), false, type.getClassLoader());
            } catch (ClassNotFoundException label) {
                // A runner may call its tests what it likes.
                return type;
            }
        }

        /** The method's name, without the label of its case. */
        private static String method(Description test) {
            String name = test.getMethodName();
            int end = 0;
            while (end < name.length() && "[( ".indexOf(name.charAt(end)) < 0) {
                end++;
            }
            return name.substring(0, end);
        }

        /** Whether it is no test, but a class, or JUnit's word that a class cannot be run. */
        private static boolean isRefusal(Description test) {
            return test.getMethodName() == null || test.getMethodName().equals("initializationError");
        }

        /** Lets through the tests that are still waiting. */
        private final class Wanted extends Filter {
            private final List<Description> all;

            Wanted(List<Description> all) {
                this.all = all;
            }

            @Override
            public boolean shouldRun(Description test) {
                if (keys.containsKey(test)) {
                    return isWanted(test);
                }
                return test.isTest() ? waiting.contains(test) || !all.contains(test) : test.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return "the tests that are not skipped";
            }
        }
    }
}
