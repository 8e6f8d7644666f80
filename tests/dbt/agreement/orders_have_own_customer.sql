-- Olist issues a customer_id for each order.

with measures as (
    select
        'orders' as measure,
        customer_id as example,
        count(*) - 1 as found,
        count(*) as total,
    from {{ ref('fct_orders') }}
    group by customer_id
)

{{ beyond_limits('measures') }}
