"""From a class's submissions to marks, a table and feedback."""
