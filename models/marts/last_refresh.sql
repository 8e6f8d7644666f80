with loaded_files as (
    select *, from {{ source('olist_load', 'loaded_files') }}
    where not contains(file_name, '/')  -- A file that is kept with the project is not delivered.
),

orders as (
    select *, from {{ ref('fct_orders') }}
)

select
    max(loaded_at_utc) as loaded_at_utc,
    mode(source_folder order by source_folder) as source_folder,
    (select max(orders.order_purchase_timestamp), from orders) as latest_purchase_at,
    bool_or(is_sample)::integer as is_sample,
from loaded_files
having count(*) > 0  -- With `dbt build --empty` there is no file, so there must be no row.
