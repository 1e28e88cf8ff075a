"""From what a launch did to what it would have cost a GPU."""
