"""The decision for each process: its tolerances, figures and verdict, and the page."""
