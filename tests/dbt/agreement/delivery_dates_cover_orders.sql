-- Delivered orders have the carrier's date and the customer's. Other orders have not arrived.

with measures as (
    select
        if(order_status = 'delivered', 'orders', 'undelivered') as measure,
        order_id as example,
        if(
            order_status = 'delivered',
            order_delivered_carrier_date is null or order_delivered_customer_date is null,
            order_delivered_customer_date is not null
        )::integer as found,
        1 as total,
    from {{ ref('fct_orders') }}
)

{{ beyond_limits('measures') }}
