olist_pipeline:
  target: dev
  outputs:
    dev:
      type: duckdb
      # A refresh sets this variable to the path of its copy of the warehouse.
      path: "{{ env_var('OLIST_DATABASE', 'olist.duckdb') }}"
      schema: analytics
      threads: 2
      # ingest.py and refresh.py read these too, as plain YAML: use no Jinja here.
      config_options:
        autoinstall_known_extensions: false
        storage_compatibility_version: v1.4.0
        preserve_insertion_order: false
      settings:
        # DuckDB tries each compression method on each column. Leaving these out speeds up a build.
        disabled_compression_methods: zstd,fsst,alp,alprd,rle,roaring
