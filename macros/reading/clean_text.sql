{#- A raw value without its padding, or null if it means "missing". -#}

{% macro clean_text(column) -%}
    {%- set trimmed = "trim(" ~ column ~ ", '" ~ padding() ~ "')" -%}
    case
        {# trim() is slow. This spares it the values that are too long to be a marker of a
           missing value, start with a visible ASCII character, and do not end in padding. -#}
        when strlen({{ column }}) > 6 and {{ column }} between '!' and '~'
            and {{ ends_without_padding(column) }}
            then {{ column }}
        {# DuckDB would turn a long `in` list into a join, and run it on every row. -#}
        when not list_contains(
            ['', 'NA', 'N/A', '#N/A', '#N/D', '<NA>', 'NAN', 'NAT', 'NONE', 'NULL', '(NULL)', '\N'],
            upper({{ trimmed }})
        ) then {{ trimmed }}
    end
{%- endmacro %}
