package bench.api.internal;

/** Background threads, none of which may keep a JVM alive. */
public final class Threads {
    private Threads() {}

    public static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
