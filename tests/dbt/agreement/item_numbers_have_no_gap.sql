-- An order numbers its items 1, 2, 3.

with measures as (
    select
        'orders' as measure,
        order_id as example,
        (min(order_item_id) != 1 or max(order_item_id) > count(*))::integer as found,
        1 as total,
    from {{ ref('fct_order_items') }}
    group by order_id
)

{{ beyond_limits('measures') }}
