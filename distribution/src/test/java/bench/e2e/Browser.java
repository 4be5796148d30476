package bench.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Headless Chromium. */
final class Browser {
    private Browser() {}

    /** The page as it is after its scripts have run. */
    static String dom(Path folder, Path page) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Tools.find("google-chrome", "chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--allow-file-access-from-files",
                "--user-data-dir=" + Files.createTempDirectory(folder, "profile"),
                "--dump-dom",
                page.toUri().toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        try (Bench browser = new Bench(folder, command)) {
            return browser.ends(0).stdout();
        }
    }
}
