{#- A raw value as one of the project's kinds of value, or null if it is missing or not of that kind. -#}

{% macro parse(column, kind) -%}
    {%- set pad = '[' ~ padding() ~ ']*' -%}
    {%- if kind == 'comment' -%}
        {{ column }}
    {%- elif kind == 'text' -%}
        case when not {{ is_error_cell(column) }} then {{ clean_text(column) }} end
    {%- elif kind == 'keyword' -%}
        lower({{ parse(column, 'text') }})
    {%- elif kind == 'id' -%}
        case
            {# The quick way for Olist's own ids. -#}
            when strlen({{ column }}) = 32 and {{ column }} >= '0' and {{ column }} < 'g'
                and {{ ends_without_padding(column) }}
                then {{ column }}
            {# A spreadsheet rounds an id that looks like a number to 1.23E+31. -#}
            when not contains({{ column }}, 'E+') then {{ parse(column, 'text') }}
        end
    {%- elif kind == 'status' -%}
        {{ parse_choice(column, var('order_statuses')) }}
    {%- elif kind == 'state' -%}
        {{ parse_choice(column, states() | map('first') | list) }}
    {%- elif kind == 'zip' -%}
        case
            when {{ column }} glob '[0-9][0-9][0-9][0-9][0-9]' then {{ column }}
            when regexp_full_match({{ column }}, '{{ pad }}\d{1,5}([.,]00?)?{{ pad }}')
                then lpad(regexp_extract({{ column }}, '\d+'), 5, '0')
        end
    {%- elif kind == 'score' -%}
        try_cast(regexp_extract({{ column }}, '^{{ pad }}([1-5])([.,]00?)?{{ pad }}$', 1) as integer)
    {%- elif kind == 'integer' -%}
        {{ parse_number(column, 'integer', decimals=0) }}
    {%- elif kind == 'money' -%}
        {{ parse_number(column, 'decimal(18, 2)', decimals=2, currency='R\\$') }}
    {%- elif kind == 'coordinate' -%}
        {{ parse_coordinate(column) }}
    {%- elif kind == 'timestamp' -%}
        {{ parse_timestamp(column) }}
    {%- else -%}
        {{ exceptions.raise_compiler_error(
            'sources.yml gives a column the unknown kind "' ~ kind ~ '". docs/developing.md lists the kinds.'
        ) }}
    {%- endif -%}
{%- endmacro %}
