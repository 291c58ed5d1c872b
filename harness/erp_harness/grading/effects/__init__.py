"""Compares what a trial did to the business with what a problem's solutions do."""
