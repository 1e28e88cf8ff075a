"""The most that gputui takes. Each is far above real use, and docs/limits.md states them all."""

MIB = 1 << 20

SOURCE_BYTES = 8 * MIB
PROFILE_BYTES = 1024 * MIB
