with translations as (
    {{ typed_source(source('olist_raw', 'product_category_translation')) }}
)

select
    product_category_name,
    product_category_name_english,
from translations
