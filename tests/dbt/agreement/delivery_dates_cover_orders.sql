-- Delivered orders have the carrier's date and the customer's. Open orders have not arrived.
-- A canceled one may have, and have been sent back.

with orders as (
    select *, from {{ ref('fct_orders') }}
),

measures as (
    select
        'orders' as measure,
        order_id as example,
        (
            order_delivered_carrier_date is null or order_delivered_customer_date is null
        )::integer as found,
        1 as total,
    from orders
    where {{ status_is('delivered') }}

    union all

    select
        'undelivered' as measure,
        order_id as example,
        (order_delivered_customer_date is not null)::integer as found,
        1 as total,
    from orders
    where {{ status_is('open') }}
)

{{ beyond_limits('measures') }}
