"""Runs dbt on a draft, and reads the results."""
