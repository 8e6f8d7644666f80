-- What was paid for an order is the price and freight of its items.

with differences as (
    select
        order_id,
        gross_order_value,
        abs(payment_value - gross_order_value) as difference,
    from {{ ref('fct_orders') }}
    where item_count > 0 and payment_count > 0
),

measures as (
    select
        unnest(['orders', 'reais']) as measure,
        order_id as example,
        unnest([(difference > 1)::integer, difference]) as found,
        unnest([1, gross_order_value]) as total,
    from differences
)

{{ beyond_limits('measures') }}
