-- Orders have an item. Unavailable and newly created ones seldom do.

with measures as (
    select
        case
            when order_status in ('delivered', 'canceled') then order_status
            when order_status not in ('created', 'unavailable') then 'under_way'
        end as measure,
        order_id as example,
        (item_count = 0)::integer as found,
        1 as total,
    from {{ ref('fct_orders') }}
)

{{ beyond_limits('measures') }}
