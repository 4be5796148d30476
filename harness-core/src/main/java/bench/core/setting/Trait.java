package bench.core.setting;

/** How the commands treat a setting. One without traits is saved, must agree between repeats, and may vary. */
public enum Trait {
    /** The short help shows it. */
    COMMON,
    /** No result has it. */
    UNSAVED,
    /** It says how a run was conducted or what its parts are called, so forks that differ in it are still repeats. */
    INCIDENTAL,
    /** It is compared without its port. */
    ADDRESS,
    /** It cannot differ between the points of a sweep, nor between arms. */
    OF_THE_SWEEP,
    /** It cannot differ between the arms of a versus. */
    OF_ALL_ARMS,
    /** In a scenario file, a relative path may name a file beside that one. */
    INPUT_FILE,
    /** It runs someone's code or reaches beyond this machine, so {@code --from} does not set it silently. */
    ANNOUNCED,
    /** What it changes happens, in part or all, before the commit, where the finest span begins. */
    BEFORE_COMMIT,
    /** What it changes happens after the read. */
    AFTER_READ,
    /** Its one value is a list with commas, to which each use on a command line adds. */
    COMMA_LIST,
    /** It is left to the frameworks where a job runs beside them. */
    OF_FRAMEWORKS
}
