with customers as (
    select *, from {{ ref('stg_customers') }}
),

orders as (
    select *, from {{ ref('stg_orders') }}
),

coordinates as (
    select *, from {{ ref('int_zip_coordinates') }}
),

people as (
    select
        customers.customer_unique_id,
        min(orders.order_date) as first_order_date,
    from orders
    inner join customers on orders.customer_id = customers.customer_id
    group by customers.customer_unique_id
)

select
    customers.customer_id,
    customers.customer_unique_id,
    customers.customer_zip_code_prefix,
    customers.customer_city,
    customers.customer_state,
    {{ region_of('customers.customer_state') }} as customer_region,
    coordinates.latitude as customer_latitude,
    coordinates.longitude as customer_longitude,
    people.first_order_date,
    {{ state_name_of('customers.customer_state') }} as customer_state_name,
from customers
left join coordinates on customers.customer_zip_code_prefix = coordinates.zip_code_prefix
left join people on customers.customer_unique_id = people.customer_unique_id
