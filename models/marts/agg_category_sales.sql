with sales as (
    {{ net_sales_by('category_label', ref('dim_products'), key='product_id') }}
)

select
    category_label,
    net_order_count,
    net_item_count,
    net_sales_value,
    net_product_value,
    review_score,
    dated_delivery_count,
    late_order_count,
from sales
