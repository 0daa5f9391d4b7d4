package mutagrade.driver;

import java.util.List;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit 5 test classes. The launcher cannot be stopped, so a run always goes to its end. */
final class Junit5 implements Suite.Framework {
    private static final Launcher LAUNCHER = LauncherFactory.create(LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .enableLauncherSessionListenerAutoRegistration(false)
            .enableLauncherDiscoveryListenerAutoRegistration(false)
            .enablePostDiscoveryFilterAutoRegistration(false)
            .addTestEngines(new JupiterTestEngine())
            .build());

    @Override
    public void run(List<Class<?>> classes, Suite suite) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        request.enableImplicitConfigurationParameters(false);
        if (suite.only() == null) {
            for (Class<?> type : classes) {
                request.selectors(DiscoverySelectors.selectClass(type));
            }
        } else if (suite.only().startsWith("[engine:")) {
            request.selectors(DiscoverySelectors.selectUniqueId(suite.only()));
        }
        LAUNCHER.execute(request.build(), new TestExecutionListener() {
            @Override
            public void executionSkipped(TestIdentifier test, String reason) {
                suite.outcome(name(test), "skipped", null);
            }

            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                Throwable error = result.getThrowable().orElse(null);
                boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
                if (test.isTest()) {
                    suite.selector(name(test), test.getUniqueId());
                    suite.outcome(name(test), failed ? "failed" : error == null ? "passed" : "skipped", error);
                } else if (failed) {
                    suite.error(error);
                }
            }
        });
    }

    /** A name that tells overloads and cases apart, and that holds no value from the run. */
    private static String name(TestIdentifier test) {
        Object source = test.getSource().orElse(null);
        if (!(source instanceof MethodSource)) {
            return test.getLegacyReportingName();
        }
        return ((MethodSource) source).getClassName() + "." + test.getLegacyReportingName().replace("()", "");
    }
}
