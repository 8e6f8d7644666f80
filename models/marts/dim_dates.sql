with whole_years as (
    select
        make_date(year(min(order_date)), 1, 1) as first_day,
        make_date(year(max(order_date)), 12, 31) as last_day,
    from {{ ref('fct_orders') }}
),

days as (
    select unnest(generate_series(first_day, last_day, interval 1 day))::date as order_date,
    from whole_years
)

select
    order_date,
    year(order_date)::integer as year,
    quarter(order_date)::integer as quarter,
    month(order_date)::integer as month,
    isodow(order_date)::integer as iso_weekday,
    strftime(order_date, '%Y-%m') as year_month,
    (isodow(order_date) >= 6)::integer as is_weekend,
    monthname(order_date) as month_name,
    dayname(order_date) as weekday_name,
    date_trunc('week', order_date)::date as week_start_date,
from days
