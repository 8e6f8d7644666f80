-- Delivered orders have the dates on which they reached the carrier and the customer.

with measures as (
    select
        'orders' as measure,
        count_if(
            order_delivered_carrier_date is null or order_delivered_customer_date is null
        ) as found,
        count(*) as total,
    from {{ ref('fct_orders') }}
    where order_status = 'delivered'
)

{{ beyond_limits('measures') }}
