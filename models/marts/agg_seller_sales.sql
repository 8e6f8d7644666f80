with sellers as (
    select *, from {{ ref('dim_sellers') }}
),

orders as (
    select *, from {{ ref('fct_orders') }}
),

-- One row per seller and order, so that an order of many units counts once in the score.
seller_orders as (
    select
        seller_id,
        order_id,
        count(*) as item_count,
        sum(gross_item_value) as sales_value,
    from {{ ref('fct_order_items') }}
    where is_canceled = 0
    group by seller_id, order_id
),

totals as (
    select
        seller_orders.seller_id,
        count(*) as net_order_count,
        sum(seller_orders.item_count) as net_item_count,
        sum(seller_orders.sales_value) as net_sales_value,
        avg(orders.review_score) as review_score,
        count(orders.delivery_days) as dated_delivery_count,
        count(*) filter (where orders.delivery_status = 'late') as late_order_count,
    from seller_orders
    inner join orders on seller_orders.order_id = orders.order_id
    group by seller_orders.seller_id
)

select
    sellers.seller_id,
    coalesce(totals.net_order_count, 0) as net_order_count,
    coalesce(totals.net_item_count, 0)::bigint as net_item_count,
    coalesce(totals.net_sales_value, 0)::decimal(18, 2) as net_sales_value,
    totals.review_score,
    coalesce(totals.dated_delivery_count, 0) as dated_delivery_count,
    coalesce(totals.late_order_count, 0) as late_order_count,
from sellers
left join totals on sellers.seller_id = totals.seller_id
