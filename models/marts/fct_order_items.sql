with items as (
    select *, from {{ ref('stg_order_items') }}
),

orders as (
    select *, from {{ ref('stg_orders') }}
),

customers as (
    select *, from {{ ref('dim_customers') }}
),

sellers as (
    select *, from {{ ref('dim_sellers') }}
)

select
    items.order_id || '-' || items.order_item_id as order_item_key,
    items.order_id,
    items.order_item_id,
    orders.customer_id,
    items.product_id,
    items.seller_id,
    orders.order_status,
    orders.order_purchase_timestamp,
    orders.order_approved_at,
    items.shipping_limit_date,
    items.item_price,
    items.freight_value,
    (items.item_price + items.freight_value)::decimal(18, 2) as gross_item_value,
    orders.order_date,
    orders.is_canceled,
    {{ distance_km(
        'sellers.seller_latitude', 'sellers.seller_longitude',
        'customers.customer_latitude', 'customers.customer_longitude'
    ) }} as distance_km,
    (orders.order_delivered_carrier_date > items.shipping_limit_date)::integer as is_shipped_late,
from items
left join orders on items.order_id = orders.order_id
left join customers on orders.customer_id = customers.customer_id
left join sellers on items.seller_id = sellers.seller_id
