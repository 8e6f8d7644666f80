-- Every fault in the loaded files. It reads only raw, so it is there even when staging fails.

{% set loaded_files = load_relation(source('olist_load', 'loaded_files')) %}
{% if execute and flags.WHICH in ('build', 'run') and loaded_files is none %}
    {% do exceptions.raise_compiler_error(
        'The CSVs are not loaded yet. Run `.venv\\Scripts\\python ingest.py` first,'
        ~ ' or `.venv/bin/python ingest.py` on Linux and macOS.'
    ) %}
{% endif %}

{% if execute %}
    {% set declared = declared_tables() %}
    {% do check_declaration(declared) %}
    {% set tables = declared.values() | selectattr('file') | list %}
    {% set orders, items = declared.orders, declared.order_items %}
    {% set order_dates, item_dates = date_rules('orders'), date_rules('order_items') %}

    {#- Not a CTE: DuckDB would hold it in memory, even for a query about another file. #}
    {% set dated_items %}
        (
            select items.*, orders.order_purchase_timestamp
            from {{ readable_rows(items, ['order_id'] + item_dates | list) }} as items
            inner join {{ readable_rows(orders, ['order_id', 'order_purchase_timestamp']) }} as orders
                using (order_id)
        )
    {% endset %}

    {{ bad_values(tables) }}

    {% for table in tables %}
        union all
        {{ error_cells(table) }}

        {% if could_hide_a_footer(table) %}
            union all
            {{ footers(table) }}
        {% endif %}

        {% if table.key %}
            union all
            {{ repeated_keys(table) }}
        {% endif %}

        {% for name, rule in table.columns.items() if rule.found_in %}
            union all
            {{ broken_links(table, name, declared[rule.found_in]) }}
        {% endfor %}
    {% endfor %}

    union all
    {{ impossible_dates(readable_rows(orders, order_dates), order_dates) }}

    union all
    {{ impossible_dates(dated_items, item_dates) }}
{% endif %}
