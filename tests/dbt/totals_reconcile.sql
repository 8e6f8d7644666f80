-- No join may drop or multiply a row. Each figure is measured in several places, from raw to the
-- facts, and must be the same in all of them, to the cent. The test also fails if a figure comes
-- from only one place, which happens if its name is misspelt or its value is null. Each aggregate
-- has its own test, `reconciles`.

with measured as (
    select
        'raw.order_items' as place,
        count(*) as items,
        sum(
            {{ parse_declared('order_items', 'price') }}
            + {{ parse_declared('order_items', 'freight_value') }}
        ) as gross_value,
    from {{ source('olist_raw', 'order_items') }}

    union all by name

    select
        'fct_order_items' as place,
        count(*) as items,
        coalesce(sum(gross_item_value), 0) as gross_value,
        coalesce(sum(gross_item_value * (1 - is_canceled)), 0) as net_value,
        coalesce(sum(item_price), 0) as product_value,
        coalesce(sum(freight_value), 0) as freight_value,
    from {{ ref('fct_order_items') }}

    union all by name

    select
        'raw.order_payments' as place,
        count(*) as payments,
        sum({{ parse_declared('order_payments', 'payment_value') }}) as paid_value,
    from {{ source('olist_raw', 'order_payments') }}

    union all by name

    select
        'fct_order_payments' as place,
        count(*) as payments,
        coalesce(sum(payment_value), 0) as paid_value,
    from {{ ref('fct_order_payments') }}

    union all by name

    select
        'fct_orders' as place,
        count(*) as orders,
        sum(item_count) as items,
        sum(payment_count) as payments,
        sum(review_count) as reviews,
        coalesce(sum(gross_order_value), 0) as gross_value,
        coalesce(sum(gross_order_value * (1 - is_canceled)), 0) as net_value,
        coalesce(sum(payment_value), 0) as paid_value,
        coalesce(sum(product_value), 0) as product_value,
        coalesce(sum(freight_value), 0) as freight_value,
    from {{ ref('fct_orders') }}

    {% for figure, relation in [
        ('orders', source('olist_raw', 'orders')),
        ('customers', source('olist_raw', 'customers')),
        ('customers', ref('dim_customers')),
        ('products', source('olist_raw', 'products')),
        ('products', ref('dim_products')),
        ('sellers', source('olist_raw', 'sellers')),
        ('sellers', ref('dim_sellers')),
        ('reviews', source('olist_raw', 'order_reviews')),
        ('reviews', ref('fct_order_reviews')),
    ] %}
        union all by name

        select
            '{{ relation.identifier }}' as place,
            count(*) as {{ figure }},
        from {{ relation }}
    {% endfor %}
),

figures as (
    unpivot measured on columns(* exclude (place)) into name figure value amount
)

select
    figure,
    string_agg(place || ' ' || amount, ', ' order by place) as amounts,
from figures
group by figure
having count(*) < 2 or min(amount) != max(amount)
