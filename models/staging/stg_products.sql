with products as (
    {{ typed_source(source('olist_raw', 'products')) }}
)

select
    product_id,
    product_category_name,
    product_photos_qty,
    product_weight_g,
    product_length_cm,
    product_height_cm,
    product_width_cm,
from products
