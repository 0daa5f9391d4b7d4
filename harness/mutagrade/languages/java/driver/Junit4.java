package mutagrade.driver;

import java.util.List;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;
import org.junit.runners.model.TestClass;

/** Runs JUnit 4 and JUnit 3 test classes. */
final class Junit4 implements Suite.Framework {
    @Override
    public void run(List<Class<?>> classes, Suite suite) {
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new RunListener() {
            @Override
            public void testFailure(Failure failure) {
                Description test = failure.getDescription();
                if (test.getMethodName() == null || test.getMethodName().equals("initializationError")) {
                    suite.error(failure.getException());
                } else {
                    suite.outcome(name(test), "failed", failure.getException());
                }
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                testIgnored(failure.getDescription());
            }

            @Override
            public void testIgnored(Description test) {
                suite.outcome(name(test), "skipped", null);
            }

            @Override
            public void testFinished(Description test) {
                suite.outcome(name(test), "passed", null);
                if (suite.shouldStop()) {
                    notifier.pleaseStop();
                }
            }
        });
        try {
            for (Class<?> type : classes) {
                if (holdsTests(type) && !suite.shouldStop()) {
                    Request.aClass(type).getRunner().run(notifier);
                }
            }
        } catch (StoppedByUserException asked) {
            return;
        }
    }

    private static boolean holdsTests(Class<?> type) {
        return type.isAnnotationPresent(RunWith.class)
                || junit.framework.TestCase.class.isAssignableFrom(type)
                || type.getConstructors().length < 2 && !new TestClass(type).getAnnotatedMethods(Test.class).isEmpty();
    }

    private static String name(Description test) {
        return test.getClassName() + "." + test.getMethodName();
    }
}
