{#- Every order status of dbt_project.yml, in lower case. Each must be in just one of the lists. -#}
{% macro all_statuses() -%}
    {%- set lists = var('order_statuses') -%}
    {%- set rule = 'In dbt_project.yml, order_statuses must be three lists: open, delivered and canceled.' -%}
    {%- if lists is not mapping or lists.keys() | sort != ['canceled', 'delivered', 'open'] -%}
        {%- do exceptions.raise_compiler_error(rule) -%}
    {%- endif -%}

    {%- set statuses = [] -%}
    {%- for listed in lists.values() -%}
        {%- if listed is string or listed is not sequence -%}
            {%- do exceptions.raise_compiler_error(rule ~ ' Write each in brackets.') -%}
        {%- endif -%}
        {%- for status in listed | map('string') -%}
            {%- if status | lower in statuses -%}
                {%- do exceptions.raise_compiler_error(rule ~ ' The status ' ~ status ~ ' is there twice.') -%}
            {%- endif -%}
            {%- do statuses.append(status | lower) -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- do return(statuses) -%}
{%- endmacro %}


{#- True if the column order_status is in the list that has this meaning: open, delivered or canceled. -#}
{% macro status_is(meaning) -%}
    {#- Called for its errors: it refuses lists that leave a meaning in doubt. -#}
    {%- do all_statuses() -%}
    {%- set statuses = var('order_statuses')[meaning] | map('string') | map('lower') | list -%}
    list_contains({{ list_literal(statuses) }}, order_status)
{%- endmacro %}
