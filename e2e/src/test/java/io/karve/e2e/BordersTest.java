package io.karve.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.karve.lab.Layout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The borders between modules and packages that docs/architecture.md draws, and that nothing within them is dead. */
class BordersTest {
    private static final List<Path> MODULES = Stream.of(
                    "jobspec", "core", "protocol", "crds", "operator", "node-daemonset", "cli-plugin", "e2e")
            .map(Layout.checkout()::resolve)
            .toList();

    private static final JavaClasses WITH_TESTS =
            new ClassFileImporter().importPaths(inEachModule("target/classes", "target/test-classes"));

    private static final JavaClasses KARVE = WITH_TESTS.that(describe(
            "are no tests",
            type -> !type.getSource().orElseThrow().getUri().getPath().contains("/target/test-classes/")));

    private static final String DATA =
            "io.karve.jobspec.. io.karve.core.job io.karve.core.hardware io.karve.core.node io.karve.core.site"
                    + " io.karve.core.plan io.karve.core.profiles";

    /** The JVM's start, its ways to the cluster, the warm JVM itself, and commands that ask for a process of their own. */
    private static final String[] OWN_PROCESS = {
        "io.karve.cli.main",
        "io.karve.cli.gateway",
        "io.karve.cli.kubeconfig",
        "io.karve.cli.warm",
        "io.karve.cli.install",
        "io.karve.cli.simulate",
        "io.karve.cli.importing",
        "io.karve.cli.dashboard",
        "io.karve.cli.editor",
        "io.karve.cli.forward"
    };

    static Stream<Arguments> modules() {
        return Stream.of(
                Arguments.of("jobspec", ""),
                Arguments.of("core", "io.karve.jobspec.."),
                Arguments.of("protocol", DATA + " com.fasterxml.jackson.."),
                Arguments.of("crds", "io.fabric8.. com.fasterxml.jackson.."),
                Arguments.of(
                        "node",
                        "io.karve.jobspec.. io.karve.core.. io.karve.protocol.. jdk.net.. io.grpc.. com.google.. com.fasterxml.jackson.."),
                Arguments.of(
                        "cli",
                        DATA
                                + " io.karve.core.replay io.karve.protocol.. io.fabric8.. org.snakeyaml.. com.fasterxml.jackson.. sun.misc.. jdk.net.. com.sun.net.httpserver"));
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

    /** In the warm JVM all of these would be the JVM's own, and not the caller's. */
    @Test
    void commandsReachTheMachineOnlyThroughTheirCaller() {
        noClasses()
                .that()
                .resideInAPackage("io.karve.cli..")
                .and()
                .resideOutsideOfPackages(OWN_PROCESS)
                .and()
                .doNotHaveSimpleName("RetryKey")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(nio\\.file\\.Files|nio\\.channels\\..*|net\\.\\w*Socket|util\\.TimeZone"
                        + "|io\\.(File|RandomAccessFile|File(Input|Output)Stream|FileReader|FileWriter)"
                        + "|lang\\.(ProcessBuilder|ProcessHandle|Runtime))")
                .orShould()
                .accessTargetWhere(describe(
                        "is process-wide",
                        access -> access.getTarget()
                                .getFullName()
                                .matches("java\\.(lang\\.System\\.(?!nanoTime|currentTimeMillis|arraycopy).*"
                                        + "|time\\.(ZoneId\\.systemDefault|Clock\\.systemDefaultZone|(Local|Zoned|Offset)\\w+\\.now)\\(\\)"
                                        + "|nio\\.file\\.Path\\.to(Absolute|Real)Path.*)")))
                .check(KARVE);
    }

    @Test
    void warmJvmOpensNoFileButInItsOwnFolderAndStartsNoProgram() {
        noClasses()
                .that()
                .resideInAPackage("io.karve.cli.warm")
                .and()
                .doNotHaveSimpleName("Residence")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(nio\\.file\\.Files|nio\\.channels\\.File.*|io\\.(RandomAccess)?File.*|lang\\.ProcessBuilder)")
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

    @Test
    void eachPackageSaysWhatItIsFor() {
        assertThat(KARVE.stream().map(JavaClass::getPackageName).distinct())
                .allMatch(
                        name -> inEachModule("src/main/java").stream()
                                .anyMatch(root -> Files.exists(
                                        root.resolve(name.replace('.', '/')).resolve("package-info.java"))),
                        "has a package-info.java");
    }

    @Test
    void nothingIsDead() throws IOException {
        var sources = new HashMap<String, String>();
        for (Path root : inEachModule("src/main/java", "src/test/java")) {
            try (var files = Files.find(
                    root, Integer.MAX_VALUE, (file, _) -> file.toString().endsWith(".java"))) {
                for (Path file : files.toList()) {
                    sources.put(
                            root.relativize(file)
                                    .toString()
                                    .replace(".java", "")
                                    .replace('/', '.'),
                            Files.readString(file));
                }
            }
        }
        assertThat(WITH_TESTS.stream().flatMap(new DeadCode(sources)::in).sorted())
                .as("what neither a program nor a test uses")
                .isEmpty();
    }

    private static List<Path> inEachModule(String... folders) {
        return MODULES.stream()
                .flatMap(module -> Stream.of(folders).map(module::resolve))
                .toList();
    }
}
