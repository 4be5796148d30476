package bench.api.internal;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/** Reads this JVM's CPU time, compilation time, heap and collector pauses. */
public final class JvmMeter {
    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final @Nullable CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    private final Queue<Frame.Pause> pauses = new ConcurrentLinkedQueue<>();
    private final NotificationListener listener = (notification, unused) -> collected(notification);
    private final List<NotificationEmitter> collectors = new ArrayList<>();
    private final Set<String> heapPools = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getName)
            .collect(Collectors.toSet());

    public JvmMeter() {
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            // The "Cycles" of ZGC and Shenandoah run beside the application and stop nothing.
            if (!collector.getName().contains("Cycles") && collector instanceof NotificationEmitter emitter) {
                emitter.addNotificationListener(listener, null, null);
                collectors.add(emitter);
            }
        }
    }

    public void close() {
        for (NotificationEmitter collector : collectors) {
            try {
                collector.removeNotificationListener(listener);
            } catch (ListenerNotFoundException closedBefore) {
                // Nothing to do.
            }
        }
    }

    public Frame.Vitals vitals(long lostSamples) {
        Runtime runtime = Runtime.getRuntime();
        return new Frame.Vitals(
                WallClock.micros(),
                system.getProcessCpuTime(),
                compiler == null ? 0 : compiler.getTotalCompilationTime(),
                runtime.totalMemory() - runtime.freeMemory(),
                lostSamples);
    }

    public Frame.@Nullable Pause nextPause() {
        return pauses.poll();
    }

    public static String javaVersion() {
        return System.getProperty("java.vm.name") + " " + Runtime.version();
    }

    private void collected(Notification notification) {
        GcInfo info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())
                .getGcInfo();
        long heapAfter = info.getMemoryUsageAfterGc().entrySet().stream()
                .filter(pool -> heapPools.contains(pool.getKey()))
                .mapToLong(pool -> pool.getValue().getUsed())
                .sum();
        pauses.add(new Frame.Pause(
                (notification.getTimeStamp() - info.getDuration()) * 1000, info.getDuration(), heapAfter));
    }
}
