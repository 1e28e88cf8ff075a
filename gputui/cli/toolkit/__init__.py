"""The tools that `gputui shell` puts on the PATH, apart from the compilers, which belong to CUDA C's front end."""
