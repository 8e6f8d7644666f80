-- Delivered orders have a payment.

with measures as (
    select
        'orders' as measure,
        count_if(payment_count = 0) as found,
        count(*) as total,
    from {{ ref('fct_orders') }}
    where order_status = 'delivered'
)

{{ beyond_limits('measures') }}
