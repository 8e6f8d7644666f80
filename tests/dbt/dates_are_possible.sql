-- The rules are in macros/dates.sql, which input_problems shares.

with last_load as (
    select max(loaded_at_utc) as loaded_at_utc, from {{ source('olist_load', 'loaded_files') }}
)

{% set facts = {'orders': ref('fct_orders'), 'order_items': ref('fct_order_items')} %}
{% for table_name, fact in facts.items() %}
    {{ 'union all' if not loop.first }}
    select
        fact.order_id,
        coalesce({{ date_rules(table_name).values() | join(', ') }}) as problem,
    from {{ fact }} as fact
    cross join last_load
    where problem is not null
{% endfor %}
