with customers as (
    select *, from {{ ref('dim_customers') }}
),

orders as not materialized (
    select
        *,
        is_canceled = 0 and item_count > 0 as is_net_sale,
    from {{ ref('fct_orders') }}
),

latest_sale as (
    select max(order_date) as sale_date, from orders
    where is_net_sale
),

people as (
    select
        customers.customer_unique_id,
        arg_max(
            customers.customer_state, coalesce(orders.customer_order_number, 0)
        ) as customer_state,
        min(orders.order_date) as first_order_date,
        max(orders.order_date) as last_order_date,
        max(orders.order_date) filter (where orders.is_net_sale) as last_sale_date,
        count(*) filter (where orders.is_net_sale) as net_order_count,
        sum(orders.gross_order_value) filter (where orders.is_net_sale) as net_sales_value,
        list(orders.order_date) filter (where orders.is_net_sale) as sale_dates,
    from customers
    left join orders on customers.customer_id = orders.customer_id
    group by customers.customer_unique_id
)

select
    people.customer_unique_id,
    people.customer_state,
    people.first_order_date,
    people.last_order_date,
    (latest_sale.sale_date - people.last_sale_date)::integer as recency_days,
    people.net_order_count,
    coalesce(people.net_sales_value, 0)::decimal(18, 2) as net_sales_value,
    case
        when people.net_order_count <= 1 then people.net_order_count  -- nearly everyone
        else list_unique(people.sale_dates)
    end::integer as purchase_day_count,
from people
cross join latest_sale
