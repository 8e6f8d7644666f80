"""From the files on disk to the schema raw. It deals with shapes, and leaves values to dbt."""
