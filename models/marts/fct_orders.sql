with orders as (
    select *, from {{ ref('stg_orders') }}
),

customers as (
    select *, from {{ ref('dim_customers') }}
),

items as (
    select
        order_id,
        count(*) as item_count,
        sum(gross_item_value)::decimal(18, 2) as gross_order_value,
        sum(item_price)::decimal(18, 2) as product_value,
        sum(freight_value)::decimal(18, 2) as freight_value,
        max(distance_km) as max_distance_km,
    from {{ ref('fct_order_items') }}
    group by order_id
),

payments as (
    select
        order_id,
        count(*) as payment_count,
        sum(payment_value)::decimal(18, 2) as payment_value,
    from {{ ref('fct_order_payments') }}
    group by order_id
),

latest_reviews as (
    select
        order_id,
        review_score,
        count(*) over (partition by order_id) as review_count,
    from {{ ref('fct_order_reviews') }}
    qualify row_number() over (
        partition by order_id order by review_answer_timestamp desc nulls last, review_id asc
    ) = 1
),

deliveries as (
    select
        *,
        case when is_delivered = 1 then order_delivered_customer_date end as delivered_at,
        delivered_at::date as delivery_date,
        order_estimated_delivery_date::date as estimated_date,
    from orders
),

ranks as (
    select
        orders.order_id,
        customers.first_order_date,
        row_number() over (
            partition by customers.customer_unique_id
            order by orders.order_purchase_timestamp, orders.order_id
        ) as customer_order_number,
    from orders
    left join customers on orders.customer_id = customers.customer_id
),

latest_purchase as (
    select max(order_date) as latest_date, from orders
)

select
    deliveries.order_id,
    deliveries.customer_id,
    deliveries.order_date,
    deliveries.order_status,
    deliveries.is_canceled,
    deliveries.order_purchase_timestamp,
    deliveries.order_approved_at,
    deliveries.order_delivered_carrier_date,
    deliveries.order_delivered_customer_date,
    deliveries.order_estimated_delivery_date,
    coalesce(items.item_count, 0)::integer as item_count,
    items.gross_order_value,
    payments.payment_value,
    (deliveries.delivery_date - deliveries.order_date)::integer as delivery_days,
    case
        when deliveries.is_delivered = 0 then 'not_delivered'
        when deliveries.delivery_date is null then 'unknown'
        when deliveries.delivery_date > deliveries.estimated_date then 'late'
        else 'on_time'
    end as delivery_status,
    latest_reviews.review_score,
    items.max_distance_km,
    ranks.customer_order_number::integer as customer_order_number,
    date_diff(
        'month', ranks.first_order_date, deliveries.order_date
    )::integer as months_since_first_order,
    coalesce(payments.payment_count, 0)::integer as payment_count,
    coalesce(latest_reviews.review_count, 0)::integer as review_count,
    {{ elapsed(
        'hours', 'deliveries.order_purchase_timestamp', 'deliveries.order_approved_at'
    ) }} as approval_hours,
    {{ elapsed(
        'days', 'deliveries.order_purchase_timestamp', 'deliveries.order_delivered_carrier_date'
    ) }} as handling_days,
    {{ elapsed(
        'days', 'deliveries.order_delivered_carrier_date', 'deliveries.delivered_at'
    ) }} as transit_days,
    case delivery_status
        when 'late' then deliveries.delivery_date - deliveries.estimated_date
        when 'on_time' then 0
    end::integer as days_late,
    (
        deliveries.is_open = 1 and deliveries.estimated_date < latest_purchase.latest_date
    )::integer as is_overdue,
    items.product_value,
    items.freight_value,
from deliveries
cross join latest_purchase
left join ranks on deliveries.order_id = ranks.order_id
left join items on deliveries.order_id = items.order_id
left join payments on deliveries.order_id = payments.order_id
left join latest_reviews on deliveries.order_id = latest_reviews.order_id
