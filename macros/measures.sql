{#- The hours or days between two times, with fractions; null if one is missing or they are reversed. -#}
{% macro elapsed(unit, start, finish) -%}
    case when {{ finish }} >= {{ start }}
        then (epoch_us({{ finish }}) - epoch_us({{ start }})) / ({{ {'hours': 3600, 'days': 86400}[unit] }} * 1e6)
    end
{%- endmacro %}


{#-
    Sales, score and lateness for each value of a dimension's `column`, with or without sales, over
    orders that are not canceled. `key` joins the dimension to the items.
-#}
{% macro net_sales_by(column, dimension, key) -%}
    {#- One row per value and order, so that an order of many units counts once in the score. -#}
    with shares as (
        select
            dimension.{{ column }},
            items.order_id,
            count(*) as item_count,
            sum(items.gross_item_value) as sales_value,
            sum(items.item_price) as product_value,
        from {{ ref('fct_order_items') }} as items
        inner join {{ dimension }} as dimension using ({{ key }})
        where items.is_canceled = 0
        group by all
    ),

    totals as (
        select
            shares.{{ column }},
            count(*) as order_count,
            sum(shares.item_count) as item_count,
            sum(shares.sales_value) as sales_value,
            sum(shares.product_value) as product_value,
            avg(orders.review_score) as review_score,
            count(orders.delivery_days) as delivery_count,
            count(*) filter (where orders.delivery_status = 'late') as late_count,
        from shares
        inner join {{ ref('fct_orders') }} as orders using (order_id)
        group by all
    )

    select
        {{ column }},
        coalesce(order_count, 0) as net_order_count,
        coalesce(item_count, 0)::bigint as net_item_count,
        coalesce(sales_value, 0)::decimal(18, 2) as net_sales_value,
        coalesce(product_value, 0)::decimal(18, 2) as net_product_value,
        review_score,
        coalesce(delivery_count, 0) as dated_delivery_count,
        coalesce(late_count, 0) as late_order_count,
    from (select distinct {{ column }} from {{ dimension }})
    left join totals using ({{ column }})
{%- endmacro %}
