with customers as (
    {{ typed_source(source('olist_raw', 'customers')) }}
)

select
    customer_id,
    customer_unique_id,
    customer_zip_code_prefix,
    customer_city,
    customer_state,
from customers
