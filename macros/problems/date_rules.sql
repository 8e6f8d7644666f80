{#-
    For each date column of `orders` or `order_items`: SQL that says why its value is impossible,
    or gives null. It needs the columns order_purchase_timestamp and loaded_at_utc beside it.

    In Olist's own data an order can reach the carrier before its purchase, and a shipping limit
    can lie years after it. A day's grace on the future covers any time zone.
-#}

{% macro date_rules(table_name) -%}
    {%- set purchase, days = 'order_purchase_timestamp', var('max_days_from_purchase') -%}
    {%- set rules = {} -%}
    {%- for column, checks in {
        'orders': {
            'order_purchase_timestamp': ['past'],
            'order_approved_at': ['past', 'after', 'near'],
            'order_delivered_carrier_date': ['past', 'near'],
            'order_delivered_customer_date': ['past', 'after', 'near'],
            'order_estimated_delivery_date': ['after', 'near'],
        },
        'order_items': {'shipping_limit_date': ['after']},
    }[table_name].items() -%}
        {%- set rule -%}
            case
                {%- if 'past' in checks %}
                    when {{ column }} > loaded_at_utc + interval 1 day then 'lies in the future'
                {%- endif %}
                {%- if 'after' in checks %}
                    {# A date that was saved without its seconds, or its time, is not early. -#}
                    when {{ column }} < {{ purchase }}
                        and {{ column }} != date_trunc('minute', {{ purchase }})
                        and {{ column }} != date_trunc('day', {{ purchase }})
                        then 'comes before the purchase; one of the two is mistyped, or a spreadsheet has swapped days and months'
                {%- endif %}
                {%- if 'near' in checks %}
                    when abs(epoch({{ column }}) - epoch({{ purchase }})) > {{ days }} * 86400
                        then 'lies over {{ days }} days from the purchase, which is max_days_from_purchase in dbt_project.yml'
                {%- endif %}
            end
        {%- endset -%}
        {%- do rules.update({column: rule}) -%}
    {%- endfor -%}
    {%- do return(rules) -%}
{%- endmacro %}
