"""Proves that a warehouse holds only what a refresh makes anew, so that it need not be copied.

A refresh stores a time in the warehouse, and gives the file that modification time. Any later
write changes the file's. Whenever the proof fails, the whole file is copied.
"""

import time
from pathlib import Path

import duckdb

from olist_pipeline.database import Connection

# The records that a draft takes over even when it starts empty.
RECORDS = ("built_relations", "exported_files", "load_history")

_OTHER_OBJECTS = f"""
    with ours as (
        select schema_name, relation_name from raw_meta.built_relations
        union all
        select 'raw_meta', unnest({[*RECORDS, "loaded_files", "seal"]})
    ),
    objects as (
        select database_name, schema_name, table_name as name from duckdb_tables()
        union all select database_name, schema_name, view_name from duckdb_views()
            where not internal
        union all select database_name, schema_name, null from duckdb_indexes()
        union all select database_name, schema_name, null from duckdb_sequences()
        union all select database_name, schema_name, null from duckdb_types() where not internal
        union all select database_name, schema_name, null from duckdb_functions() where not internal
        union all select database_name, schema_name, null from duckdb_schemas()
            where not internal and schema_name not in (select schema_name from ours)
    )
    select count(*) from objects
    anti join ours on objects.schema_name = ours.schema_name and name = relation_name
    where database_name = current_database()
"""


def new_seal(connection: Connection) -> int:
    """An even second in the past, which every file system can store and no later write gives."""
    seal = int(time.time()) // 2 * 2 - 2
    connection.execute(f"create or replace table raw_meta.seal as select {seal} as modified_at")
    return seal


def is_all_ours(connection: Connection, path: Path) -> bool:
    try:
        if connection.execute("from raw_meta.seal").fetchall() != [(path.stat().st_mtime,)]:
            return False
        return connection.execute(_OTHER_OBJECTS).fetchall() == [(0,)]
    except duckdb.CatalogException:  # No refresh has written here.
        return False
