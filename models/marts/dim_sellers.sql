with sellers as (
    select *, from {{ ref('stg_sellers') }}
),

coordinates as (
    select *, from {{ ref('int_zip_coordinates') }}
)

select
    sellers.seller_id,
    sellers.seller_zip_code_prefix,
    sellers.seller_city,
    sellers.seller_state,
    {{ region_of('sellers.seller_state') }} as seller_region,
    coordinates.latitude as seller_latitude,
    coordinates.longitude as seller_longitude,
    {{ state_name_of('sellers.seller_state') }} as seller_state_name,
from sellers
left join coordinates on sellers.seller_zip_code_prefix = coordinates.zip_code_prefix
