-- Orders have a review, once their customers have had the time to write one.

with orders as (
    select *, from {{ ref('fct_orders') }}
),

-- We do not know the day of the export, so the latest purchase or delivery stands for it.
latest_event as (
    select max(order_date + coalesce(delivery_days, 0)) as latest_date, from orders
),

waits as (
    select
        orders.*,
        latest_event.latest_date - coalesce(
            orders.order_date + orders.delivery_days, orders.order_estimated_delivery_date::date
        ) as days_waited,
    from orders
    cross join latest_event
),

measures as (
    select
        case
            when not {{ status_is('delivered') }} then if(days_waited >= 30, 'undelivered', null)
            when days_waited >= 30 then if(delivery_status = 'late', 'late', 'others')
            when days_waited >= 7 then 'recent'
        end as measure,
        order_id as example,
        (review_count = 0)::integer as found,
        1 as total,
    from waits
)

{{ beyond_limits('measures') }}
