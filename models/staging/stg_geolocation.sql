with points as (
    {{ typed_source(source('olist_raw', 'geolocation')) }}
)

select
    geolocation_zip_code_prefix as zip_code_prefix,
    geolocation_lat as latitude,
    geolocation_lng as longitude,
    geolocation_city as city,
    upper(geolocation_state) as state,
from points
