"""Runs dbt on a draft, and reads what came of it."""
