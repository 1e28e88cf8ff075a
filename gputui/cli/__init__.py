"""The command line. `commands/` holds each command, and the modules beside it what they share."""
