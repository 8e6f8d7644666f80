with orders as (
    select
        *,
        date_trunc('month', order_date)::date as month_start_date,
        is_canceled = 0 and item_count > 0 as is_net_sale,
    from {{ ref('fct_orders') }}
),

months as (
    select
        unnest(
            generate_series(min(month_start_date), max(month_start_date), interval 1 month)
        )::date as month_start_date,
    from orders
),

totals as (
    select
        months.month_start_date,
        count(orders.order_date) as placed_order_count,
        count(*) filter (where orders.is_canceled = 1) as canceled_order_count,
        count(*) filter (where orders.is_net_sale) as net_order_count,
        sum(orders.gross_order_value) filter (where orders.is_net_sale) as net_sales_value,
        sum(orders.product_value) filter (where orders.is_net_sale) as net_product_value,
        count(distinct orders.order_date) filter (where orders.is_net_sale)
        = day(last_day(months.month_start_date)) as is_full,
    from months
    left join orders on months.month_start_date = orders.month_start_date
    group by months.month_start_date
)

select
    month_start_date,
    placed_order_count,
    canceled_order_count,
    net_order_count,
    coalesce(net_sales_value, 0)::decimal(18, 2) as net_sales_value,
    coalesce(net_product_value, 0)::decimal(18, 2) as net_product_value,
    is_full::integer as is_full_month,
    case
        when is_full and lag(is_full) over by_month
            then net_sales_value / nullif(lag(net_sales_value) over by_month, 0) - 1
    end::double as net_sales_growth,
from totals
window by_month as (order by month_start_date)
order by month_start_date
