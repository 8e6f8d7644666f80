with sales as (
    {{ net_sales_by('seller_id', ref('dim_sellers'), key='seller_id') }}
)

select
    seller_id,
    net_order_count,
    net_item_count,
    net_sales_value,
    review_score,
    dated_delivery_count,
    late_order_count,
from sales
