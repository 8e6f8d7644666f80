{#- Why parse() gives null for a value that is neither missing nor an error cell. -#}

{% macro why_unreadable(column, kind) -%}
    {%- set reason = literal({
        'id': 'a spreadsheet has rounded this id as if it were a number; take it from the original file',
        'status': 'not an order status of Olist, such as delivered; order_statuses in dbt_project.yml lists them',
        'state': 'not the two-letter code of a Brazilian state',
        'zip': 'not a zip prefix of up to five digits',
        'score': 'not a score from 1 to 5',
        'integer': 'not a whole number',
        'money': 'not an amount with at most two decimals',
        'coordinate': 'not a number of degrees from -180 to 180',
    }.get(kind, 'not readable as ' ~ kind)) -%}
    {%- if kind == 'timestamp' -%}
        {{ why_not_a_date(column) }}
    {%- elif kind in ('money', 'integer') -%}
        case
            when regexp_matches({{ column }}, '^\D*-\D*\d') then 'must not be negative'
            when {{ reads_two_ways(column) }}
                then 'the separator could mark thousands or decimals; write the number without a thousands separator'
            else {{ reason }}
        end
    {%- else -%}
        {{ reason }}
    {%- endif -%}
{%- endmacro %}
