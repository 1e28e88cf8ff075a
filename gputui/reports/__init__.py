"""What is said of a profile: tables, metrics, comparisons and advice."""
