"""Runs a Postgres cluster, and stores and replays the rows that trials wrote."""
