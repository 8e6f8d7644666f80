-- Delivered orders have a review.

with measures as (
    select
        if(delivery_status = 'late', 'late', 'others') as measure,
        count_if(review_count = 0) as found,
        count(*) as total,
    from {{ ref('fct_orders') }}
    where order_status = 'delivered'
    group by measure
)

{{ beyond_limits('measures') }}
