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
            count(items.order_id) as item_count,
            sum(items.gross_item_value) as sales_value,
            sum(items.item_price) as product_value,
        from {{ dimension }} as dimension
        left join (from {{ ref('fct_order_items') }} where is_canceled = 0) as items
            on dimension.{{ key }} = items.{{ key }}
        group by all
    )

    select
        shares.{{ column }},
        count(shares.order_id) as net_order_count,
        sum(shares.item_count)::bigint as net_item_count,
        coalesce(sum(shares.sales_value), 0)::decimal(18, 2) as net_sales_value,
        coalesce(sum(shares.product_value), 0)::decimal(18, 2) as net_product_value,
        avg(orders.review_score) as review_score,
        count(orders.delivery_days) as dated_delivery_count,
        count(*) filter (where orders.delivery_status = 'late') as late_order_count,
    from shares
    left join {{ ref('fct_orders') }} as orders on shares.order_id = orders.order_id
    group by shares.{{ column }}
{%- endmacro %}
