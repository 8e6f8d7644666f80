-- Every fault in the loaded files. It reads only raw, so it is there even when staging fails.

{% set loaded_files = load_relation(source('olist_load', 'loaded_files')) %}
{% if execute and flags.WHICH in ('build', 'run') and loaded_files is none %}
    {% do exceptions.raise_compiler_error(
        'The CSVs are not loaded yet. Run `.venv\\Scripts\\python ingest.py` first,'
        ~ ' or `.venv/bin/python ingest.py` on Linux and macOS.'
    ) %}
{% endif %}

{% if execute %}
    {% set tables = declared_tables() %}
    {% set orders, items = tables.orders, tables.order_items %}
    {% set order_dates, item_dates = date_rules('orders'), date_rules('order_items') %}

    {#- Not CTEs: DuckDB would hold them in memory, even for a query about another file. #}
    {% set delivered_orders %}
        (from {{ readable_rows(orders, ['order_id', 'order_status']) }} where order_status = 'delivered')
    {% endset %}
    {% set dated_items %}
        (
            select items.*, orders.order_purchase_timestamp
            from {{ readable_rows(items, ['order_id'] + item_dates | list) }} as items
            inner join {{ readable_rows(orders, ['order_id', 'order_purchase_timestamp']) }} as orders
                using (order_id)
        )
    {% endset %}

    {{ bad_values(tables) }}

    {% for table in tables.values() %}
        union all
        {{ error_cells(table) }}

        {% if table.key %}
            union all
            {{ repeated_keys(table) }}
        {% endif %}

        {% for name, rule in table.columns.items() if rule.found_in %}
            union all
            {{ broken_links(
                readable_rows(table, [name]), name, tables[rule.found_in],
                'the ' ~ name | replace('_id', '') ~ ' is not in the ' ~ rule.found_in ~ ' file'
            ) }}
        {% endfor %}
    {% endfor %}

    union all
    {{ broken_links(
        delivered_orders, 'order_id', items,
        'delivered, but with no item in the items file, which may be cut short'
    ) }}

    union all
    {{ impossible_dates(readable_rows(orders, order_dates), order_dates) }}

    union all
    {{ impossible_dates(dated_items, item_dates) }}

    union all
    select
        file_name,
        'order_item_id' as column_name,
        row_number,
        row_key,
        order_item_id::varchar as value,
        'the item before it is missing; an order numbers its items 1, 2, 3' as problem,
    from ({{ items_after_a_gap(readable_rows(items, ['order_id', 'order_item_id'])) }})
{% endif %}
