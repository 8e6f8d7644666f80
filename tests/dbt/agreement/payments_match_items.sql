-- What was paid for an order is the price and freight of its items.

with differences as (
    select
        gross_order_value,
        abs(payment_value - gross_order_value) as difference,
    from {{ ref('fct_orders') }}
    where item_count > 0 and payment_count > 0
),

measures as (
    select
        unnest(['orders', 'reais']) as measure,
        unnest([count_if(difference > 1), round(sum(difference))::bigint]) as found,
        unnest([count(*), round(sum(gross_order_value))::bigint]) as total,
    from differences
)

{{ beyond_limits('measures') }}
