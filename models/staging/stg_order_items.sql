with items as (
    {{ typed_source(source('olist_raw', 'order_items')) }}
)

select
    order_id,
    order_item_id,
    product_id,
    seller_id,
    shipping_limit_date,
    price as item_price,
    freight_value,
from items
