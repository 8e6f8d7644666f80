"""The marts, columns and dbt tests that we ship. The tests leave alone any that an owner adds."""

OUR_COLUMNS = {
    "agg_category_sales": [
        "category_label", "net_order_count", "net_item_count", "net_sales_value",
        "net_product_value", "review_score", "dated_delivery_count", "late_order_count",
    ],
    "agg_daily_sales": [
        "order_date", "order_count", "item_count", "gross_sales_value", "net_order_count",
        "net_sales_value",
    ],
    "agg_monthly_sales": [
        "month_start_date", "placed_order_count", "canceled_order_count", "net_order_count",
        "net_sales_value", "net_product_value", "is_full_month", "net_sales_growth",
    ],
    "agg_person_sales": [
        "customer_unique_id", "customer_state", "first_order_date", "last_order_date",
        "recency_days", "net_order_count", "net_sales_value", "purchase_day_count",
    ],
    "agg_seller_sales": [
        "seller_id", "net_order_count", "net_item_count", "net_sales_value", "review_score",
        "dated_delivery_count", "late_order_count",
    ],
    "dim_customers": [
        "customer_id", "customer_unique_id", "customer_zip_code_prefix", "customer_city",
        "customer_state", "customer_region", "customer_latitude", "customer_longitude",
        "first_order_date", "customer_state_name",
    ],
    "dim_dates": [
        "order_date", "year", "quarter", "month", "iso_weekday", "year_month", "is_weekend",
        "month_name", "weekday_name", "week_start_date",
    ],
    "dim_products": [
        "product_id", "product_category_name", "product_category", "category_label",
        "product_photos_qty", "product_weight_g", "product_length_cm", "product_height_cm",
        "product_width_cm",
    ],
    "dim_sellers": [
        "seller_id", "seller_zip_code_prefix", "seller_city", "seller_state", "seller_region",
        "seller_latitude", "seller_longitude", "seller_state_name",
    ],
    "fct_order_items": [
        "order_item_key", "order_id", "order_item_id", "customer_id", "product_id", "seller_id",
        "order_status", "order_purchase_timestamp", "order_approved_at", "shipping_limit_date",
        "item_price", "freight_value", "gross_item_value", "order_date", "is_canceled",
        "distance_km", "is_shipped_late",
    ],
    "fct_order_payments": [
        "order_id", "payment_sequential", "payment_type", "payment_installments", "payment_value",
    ],
    "fct_order_reviews": [
        "review_id", "order_id", "review_score", "review_comment_title", "review_comment_message",
        "review_creation_date", "review_answer_timestamp",
    ],
    "fct_orders": [
        "order_id", "customer_id", "order_date", "order_status", "is_canceled",
        "order_purchase_timestamp", "order_approved_at", "order_delivered_carrier_date",
        "order_delivered_customer_date", "order_estimated_delivery_date", "item_count",
        "gross_order_value", "payment_value", "delivery_days", "delivery_status", "review_score",
        "max_distance_km", "customer_order_number", "months_since_first_order", "payment_count",
        "review_count", "approval_hours", "handling_days", "transit_days", "days_late",
        "is_overdue", "product_value", "freight_value",
    ],
}  # fmt: skip

# The names of the files in tests/dbt/.
OUR_SINGULAR_TESTS = [
    "coordinates_cover_customers",
    "delivery_dates_cover_orders",
    "files_have_rows",
    "input_has_no_problems",
    "item_numbers_have_no_gap",
    "items_cover_orders",
    "orders_have_own_customer",
    "payments_cover_orders",
    "payments_match_items",
    "reviews_cover_orders",
    "totals_reconcile",
    "translations_cover_categories",
]
