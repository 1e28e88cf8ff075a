"""Every kind of finding and of advice. The spellings are public: add to them, and never change one."""

from enum import StrEnum


class Kind(StrEnum):
    """What a `Problem` is about."""

    # Bugs in a kernel
    OUT_OF_BOUNDS = "out-of-bounds"
    MISALIGNED = "misaligned"
    WRITE_TO_CONSTANT = "write-to-constant"
    USE_AFTER_FREE = "use-after-free"
    HOST_POINTER_ON_DEVICE = "host-pointer-on-device"
    RACE_SHARED = "race-shared"
    RACE_GLOBAL = "race-global"
    UNINITIALIZED_SHARED = "uninitialized-shared"
    UNINITIALIZED_GLOBAL = "uninitialized-global"
    BARRIER_DIVERGENCE = "barrier-divergence"
    WARP_MASK = "warp-mask"
    DEADLOCK = "deadlock"
    ASSERTION = "assertion"
    TRAP = "trap"
    KERNEL_EXCEPTION = "kernel-exception"
    STACK_OVERFLOW = "stack-overflow"
    DEEP_RECURSION = "deep-recursion"

    # Bugs in host code
    API_ERROR = "api-error"
    INVALID_CALL = "invalid-call"
    INVALID_LAUNCH = "invalid-launch"
    SIGNATURE_MISMATCH = "signature-mismatch"
    STALE_GLOBAL = "stale-global"
    NULL_ARGUMENT = "null-argument"
    BAD_COPY = "bad-copy"
    BAD_FREE = "bad-free"
    DOUBLE_FREE = "double-free"
    BAD_HANDLE = "bad-handle"
    BAD_SYMBOL = "bad-symbol"
    BAD_TEXTURE = "bad-texture"
    BAD_CAPTURE = "bad-capture"
    LIBRARY_ERROR = "library-error"
    WRONG_GPU = "wrong-gpu"
    NOT_PINNED = "not-pinned"
    EVENT_NOT_READY = "event-not-ready"
    DEVICE_POINTER_ON_HOST = "device-pointer-on-host"
    EARLY_CLOCK = "early-clock"
    LEAK = "leak"
    LOST_OUTPUT = "lost-output"
    NEVER_LAUNCHED = "never-launched"

    # Notes on the model
    MODELLED_CLOCK = "modelled-clock"
    OTHER_SEQUENCE = "other-sequence"
    FEWER_REPEATS = "fewer-repeats"
    NOT_ON_THIS_DEVICE = "not-on-this-device"

    # Building a program
    SYNTAX_ERROR = "syntax-error"
    TYPING_ERROR = "typing-error"
    COMPILE_ERROR = "compile-error"
    COMPILE_WARNING = "compile-warning"
    LINK_ERROR = "link-error"
    MISSING_HEADER = "missing-header"
    NO_MAIN = "no-main"
    PASTED_CHARACTER = "pasted-character"
    DROPPED_NAME = "dropped-name"
    OPENMP_IGNORED = "openmp-ignored"
    NOT_SUPPORTED = "not-supported"
    UNSUPPORTED = "unsupported"
    KERNEL_TOO_LARGE = "kernel-too-large"
    TOO_LARGE = "too-large"
    TOOLCHAIN = "toolchain"
    MISSING_EXTRA = "missing-extra"

    # How a run ends
    EXCEPTION = "exception"
    CRASH = "crash"
    TIMEOUT = "timeout"
    INTERRUPTED = "interrupted"
    OUT_OF_MEMORY = "out-of-memory"
    DISK_FULL = "disk-full"
    TOO_MUCH_OUTPUT = "too-much-output"
    CANNOT_START = "cannot-start"
    SYSTEM_ERROR = "system-error"
    INTERNAL_ERROR = "internal-error"
    FAILED_CELL = "failed-cell"
    SKIPPED_INSTALL = "skipped-install"

    # Files and command lines
    MISSING_FILE = "missing-file"
    UNREADABLE_FILE = "unreadable-file"
    NOT_A_PROGRAM = "not-a-program"
    DAMAGED_NOTEBOOK = "damaged-notebook"
    GUESSED_ENCODING = "guessed-encoding"
    NEWER_FORMAT = "newer-format"
    CANNOT_WRITE = "cannot-write"
    BAD_PROFILE = "bad-profile"
    BAD_DEVICE_FILE = "bad-device-file"
    BAD_SETTINGS = "bad-settings"
    BAD_OPTION = "bad-option"
    MISPLACED_OPTION = "misplaced-option"
    UNKNOWN_DEVICE = "unknown-device"
    UNKNOWN_TOPIC = "unknown-topic"
    UNKNOWN_METRIC = "unknown-metric"
    UNKNOWN_EVENT = "unknown-event"
    FAILED_RUN = "failed-run"
    NO_TERMINAL = "no-terminal"

    # Courses
    NOT_A_COURSE = "not-a-course"
    DAMAGED_COURSE = "damaged-course"
    OTHER_COURSE = "other-course"
    NO_SUCH_LESSON = "no-such-lesson"
    PINNED_VERSION = "pinned-version"
    PROGRESS_UNREADABLE = "progress-unreadable"
    TEMPORARY_WORK = "temporary-work"
    MISSING_ENTRY = "missing-entry"
    WRONG_ENTRY = "wrong-entry"
    UNFINISHED_RESULTS = "unfinished-results"
    CANNOT_CHECK = "cannot-check"
    CANCELLED = "cancelled"
    BAD_SUBMISSIONS = "bad-submissions"
    REGRADING = "regrading"
    STALE_TRANSLATION = "stale-translation"
    WEAK_GOALS = "weak-goals"

    # Real GPUs
    NO_GPU = "no-gpu"
    NO_DRIVER = "no-driver"
    BROKEN_DRIVER = "broken-driver"
    NO_EXTRA = "no-extra"
    MISMATCHED_PACKAGES = "mismatched-packages"
    NO_NVCC = "no-nvcc"
    CUPTI_FAILED = "cupti-failed"
    UNFINISHED_WORK = "unfinished-work"
    CALIBRATION_FAILED = "calibration-failed"

    @classmethod
    def _missing_(cls, value: object) -> "Kind | None":
        """A later release may have saved a kind that this one lacks, and its profile must still open."""
        if not isinstance(value, str):
            return None
        unknown = str.__new__(cls, value)
        unknown._name_ = unknown._value_ = value
        return unknown


class AdviceKind(StrEnum):
    # Remedies for a kernel
    UNCOALESCED = "uncoalesced"
    BANK_CONFLICTS = "bank-conflicts"
    SCATTERED_CONSTANTS = "scattered-constants"
    CONTENDED_ATOMICS = "contended-atomics"
    LOCAL_MEMORY = "local-memory"
    PAGE_MIGRATION = "page-migration"
    DIVERGENCE = "divergence"
    ACCIDENTAL_FLOAT64 = "accidental-float64"
    INTEGER_DIVISION = "integer-division"
    TOO_FEW_BLOCKS = "too-few-blocks"
    SMALL_BLOCKS = "small-blocks"
    LOW_OCCUPANCY = "low-occupancy"
    GLOBAL_ACCUMULATOR = "global-accumulator"
    ALIASED_RELOADS = "aliased-reloads"
    REPEATED_LOADS = "repeated-loads"
    ONE_OUTPUT_A_THREAD = "one-output-a-thread"
    NARROW_LOADS = "narrow-loads"
    SHARED_REDUCTION = "shared-reduction"
    LIBRARY_PRODUCT = "library-product"

    # Verdicts on a kernel that no rule can improve
    NEAR_PEAK = "near-peak"
    TOO_SHORT = "too-short"
    LIMIT = "limit"

    # Host code
    UNSYNCHRONISED_TIMING = "unsynchronised-timing"
    TIMED_FIRST_CALL = "timed-first-call"
    IMPLICIT_COPIES = "implicit-copies"
    COPIES_IN_A_LOOP = "copies-in-a-loop"
    PAGEABLE_COPIES = "pageable-copies"
    LAUNCH_OVERHEAD = "launch-overhead"
    REPEATED_LAUNCHES = "repeated-launches"
    DEFAULT_STREAM = "default-stream"
