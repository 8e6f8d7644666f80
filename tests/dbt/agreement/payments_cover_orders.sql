-- Orders have a payment.

with measures as (
    select
        if({{ status_is('delivered') }}, 'orders', 'undelivered') as measure,
        order_id as example,
        (payment_count = 0)::integer as found,
        1 as total,
    from {{ ref('fct_orders') }}
)

{{ beyond_limits('measures') }}
