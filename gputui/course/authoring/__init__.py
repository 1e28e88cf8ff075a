"""A teacher's side of a course: starting one, proving its lessons, and copying it for students."""
