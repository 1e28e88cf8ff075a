"""A learner's side of a course: the work folder, the progress in it, and the checklist of goals."""
