with sellers as (
    {{ typed_source(source('olist_raw', 'sellers')) }}
)

select
    seller_id,
    seller_zip_code_prefix,
    seller_city,
    seller_state,
from sellers
