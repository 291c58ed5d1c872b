"""Tests a benchmark itself: honest work must pass, and spoiled work must fail."""
