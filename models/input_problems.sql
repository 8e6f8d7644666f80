-- Every fault in the loaded files. It reads only raw, so you can query it even if the marts fail.

{% set loaded_files = source('olist_load', 'loaded_files') %}

{% if execute %}
    {% do require_loaded(loaded_files) %}
    {% set declared = declared_tables() %}
    {% do check_declaration(declared) %}
    {% set orders = declared.orders %}
    {% set items = declared.order_items %}
    {% set order_dates = date_rules('orders') %}
    {% set item_dates = date_rules('order_items') %}

    {#- Not a CTE: DuckDB would hold it in memory, even for a query about another file. #}
    {% set dated_items %}
        (
            select items.*, orders.order_purchase_timestamp
            from {{ readable_rows(items, ['order_id'] + item_dates | list) }} as items
            inner join {{ readable_rows(orders, ['order_id', 'order_purchase_timestamp']) }} as orders
                using (order_id)
        )
    {% endset %}

    {# sqlfluff cannot parse #1, by which DuckDB names a table's first column. #}
    {{ broken_rules(declared) }}  -- noqa: PRS

    union all
    {{ impossible_dates(readable_rows(orders, order_dates), order_dates) }}

    union all
    {{ impossible_dates(dated_items, item_dates) }}
{% endif %}
