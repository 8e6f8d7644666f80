-- Each file has a row below its header.

with measures as (
    select
        'files' as measure,
        file_name as example,
        (row_count = 0)::integer as found,
        1 as total,
    from {{ source('olist_load', 'loaded_files') }}
    -- When one of these is empty, another check or a broken link already stops the build. Counting
    -- it here too would make a user accept one fault under two names.
    where table_name not in (
        'geolocation', 'order_items', 'order_payments', 'order_reviews',
        'product_category_translation', 'products', 'sellers'
    )
)

{{ beyond_limits('measures') }}
