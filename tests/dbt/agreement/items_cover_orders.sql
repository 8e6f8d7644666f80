-- Orders have an item. In Olist's data, unavailable and newly created ones seldom do.

with measures as (
    select
        case
            when {{ status_is('delivered') }} then 'delivered'
            when order_status in ('created', 'unavailable') then null
            when {{ status_is('canceled') }} then 'canceled'
            else 'under_way'
        end as measure,
        order_id as example,
        (item_count = 0)::integer as found,
        1 as total,
    from {{ ref('fct_orders') }}
)

{{ beyond_limits('measures') }}
