-- Every rule that sources.yml declares holds, whether or not a mart reads the column.

-- It asks what input_problems does, less what the build has just proved, which is three quarters of
-- the work. Each of these marts has a row for every row of its file and a test of the same key, and
-- could not have been built from a bad value in a column of its contract.
-- depends_on: {{ ref('input_problems') }}
{% set marts = {
    'customers': ('dim_customers', ['customer_id']),
    'order_items': ('fct_order_items', ['order_id', 'order_item_id']),
    'order_payments': ('fct_order_payments', ['order_id', 'payment_sequential']),
    'order_reviews': ('fct_order_reviews', ['review_id', 'order_id']),
    'orders': ('fct_orders', ['order_id']),
} %}

-- The same holds for the three columns that {{ ref('int_zip_coordinates') }} reads.
{% set columns, keys = [], [] %}
{% for name in ['zip_code_prefix', 'lat', 'lng'] %}
    {% do columns.append(('geolocation', 'geolocation_' ~ name)) %}
{% endfor %}

{% for table, (mart, key) in marts.items() %}
    -- depends_on: {{ ref(mart) }}
    {% do keys.append((table, key)) %}
    {% for name in (graph.nodes['model.olist_pipeline.' ~ mart].columns if execute else []) %}
        {% do columns.append((table, name)) %}
    {% endfor %}
{% endfor %}

with last_load as (
    select max(loaded_at_utc) as loaded_at_utc, from {{ source('olist_load', 'loaded_files') }}
)

select problem, from ({{ broken_rules(declared_tables(), columns, keys) }})

{% for table in ['orders', 'order_items'] %}
    union all

    select coalesce({{ date_rules(table).values() | join(', ') }}) as problem,
    from {{ ref(marts[table][0]) }}
    cross join last_load
    where problem is not null
{% endfor %}
