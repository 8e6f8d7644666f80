-- Every fault in the loaded files. It reads only raw, so it is there even when the marts fail.
-- It waits for a staging view so that the first tables, which take longest, start before it.
-- depends_on: {{ ref('stg_geolocation') }}

{% if execute %}
    {% set declared = declared_tables() %}
    {% do check_declaration(declared) %}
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

    {{ broken_rules(declared) }}

    union all
    {{ impossible_dates(readable_rows(orders, order_dates), order_dates) }}

    union all
    {{ impossible_dates(dated_items, item_dates) }}
{% endif %}
