-- A file has more than its header. The other checks, or the links, judge those that are left out.

with measures as (
    select
        'files' as measure,
        file_name as example,
        (row_count = 0)::integer as found,
        1 as total,
    from {{ source('olist_load', 'loaded_files') }}
    where table_name not in (
        'geolocation', 'order_items', 'order_payments', 'order_reviews',
        'product_category_translation', 'products', 'sellers'
    )
)

{{ beyond_limits('measures') }}
