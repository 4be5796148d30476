package bench.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import bench.core.setting.Scenario;
import bench.runner.kafka.CommandConfig;
import bench.runner.worker.SettingsBundle;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("bench.core", "bench.producers", "bench.relay", "bench.runner", "bench.cli");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("bench.(**)").should().beFreeOfCycles().check(CODE);
    }

    @ParameterizedTest
    @CsvSource({
        "bench.core., result gate value workload setting spec summary ledger.fault ledger ledger.distributed ledger.observe explain verdict stats io",
        "bench.runner., process kafka registry engine scope subject fault worker kubernetes plan load fork versus experiment"
    })
    void packageUsesOnlyThoseBeforeIt(String module, String order) {
        String[] packages = Stream.of(order.split(" ", -1)).map(module::concat).toArray(String[]::new);
        for (int index = 1; index < packages.length; index++) {
            noClasses()
                    .that()
                    .resideInAPackage(packages[index - 1])
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(Arrays.copyOfRange(packages, index, packages.length))
                    .check(CODE);
        }
    }

    /** A worker gets its settings as they were typed, and --command-config adds to them. */
    @Test
    void onlyPlanningReadsAScenario() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "bench.runner..",
                        "bench.producers..",
                        "bench.core.summary",
                        "bench.core.ledger..",
                        "bench.core.verdict")
                .and()
                .resideOutsideOfPackage("bench.runner.plan")
                .and()
                .doNotBelongToAnyOf(SettingsBundle.class, CommandConfig.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Scenario.class)
                .check(CODE);
    }
}
