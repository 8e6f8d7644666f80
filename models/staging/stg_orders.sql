with orders as (
    {{ typed_source(source('olist_raw', 'orders')) }}
)

select
    order_id,
    customer_id,
    order_status,
    order_purchase_timestamp,
    order_approved_at,
    order_delivered_carrier_date,
    order_delivered_customer_date,
    order_estimated_delivery_date,
    order_purchase_timestamp::date as order_date,
    {{ status_is('canceled') }}::integer as is_canceled,
    {{ status_is('delivered') }}::integer as is_delivered,
    {{ status_is('open') }}::integer as is_open,
from orders
