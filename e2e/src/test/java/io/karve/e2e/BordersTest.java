package io.karve.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.karve.lab.Layout;
import java.io.File;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The borders between modules that docs/architecture.md draws. */
class BordersTest {
    private static final JavaClasses KARVE = new ClassFileImporter()
            .importPaths(Stream.of("jobspec", "core", "protocol", "crds", "operator", "node-daemonset", "cli-plugin")
                    .map(module -> Layout.checkout().resolve(module).resolve("target/classes"))
                    .toList());

    private static final String DATA = "io.karve.jobspec.. io.karve.core.job io.karve.core.hardware io.karve.core.node";

    static Stream<Arguments> modules() {
        return Stream.of(
                Arguments.of("jobspec", ""),
                Arguments.of("core", "io.karve.jobspec.."),
                Arguments.of("protocol", DATA + " com.fasterxml.jackson.."),
                Arguments.of("crds", "io.fabric8.. com.fasterxml.jackson.."),
                Arguments.of("node", "io.karve.jobspec.. io.karve.core.. io.karve.protocol.. jdk.net.."),
                Arguments.of("cli", DATA + " io.karve.protocol.. io.fabric8.. com.fasterxml.jackson.. sun.misc.."));
    }

    @ParameterizedTest
    @MethodSource("modules")
    void moduleUsesOnlyWhatItMay(String module, String allowed) {
        String own = "io.karve." + module + "..";
        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage((own + " java.. javax.. org.jspecify.. " + allowed)
                        .strip()
                        .split(" "))
                .check(KARVE);
    }

    @Test
    void decisionsTouchNoFileSocketThreadOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage("io.karve.core..", "io.karve.jobspec..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.nio.channels..", "java.net..", "java.util.concurrent..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, File.class, java.time.Clock.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .check(KARVE);
    }

    @Test
    void agentKnowsItsKeeperOnlyByTheProtocol() {
        noClasses()
                .that()
                .resideInAPackage("io.karve.node.keeper..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.karve.node.agent..")
                .check(KARVE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.karve.(**)").should().beFreeOfCycles().check(KARVE);
    }
}
