select
    order_date,
    count(*) as order_count,
    sum(item_count)::bigint as item_count,
    sum(gross_order_value)::decimal(18, 2) as gross_sales_value,
    count(*) filter (where is_canceled = 0) as net_order_count,
    sum(
        case when is_canceled = 0 then gross_order_value else 0 end
    )::decimal(18, 2) as net_sales_value,
from {{ ref('fct_orders') }}
where item_count > 0
group by order_date
order by order_date
