{#-
    A raw value as degrees, or null. A separator is always decimal here: -46.782 is a longitude.
    A plain cast would accept nan, inf, 1_0, and the -46782 that a spreadsheet can make of it.
-#}

{% macro parse_coordinate(column) -%}
    {#- Keep this one `case`: from a coalesce, DuckDB lifts the slow cast out and runs it on every row. -#}
    case
        when contains({{ column }}, '_') then null
        {% for text in [column, "replace(trim(" ~ column ~ ", '" ~ padding() ~ "'), ',', '.')"] -%}
            when abs(try_cast({{ text }} as double)) <= 180 then try_cast({{ text }} as double)
        {% endfor -%}
    end
{%- endmacro %}
