{#-
    A raw value as a number of zero or more with at most `decimals` places, or null if it cannot be
    read exactly. A plain cast would round 12.345, and accept 1_000 and 0x10.
-#}
{% macro parse_number(column, data_type, decimals, currency='') -%}
    {%- set space = '[' ~ padding() ~ ']' -%}
    {%- set pad = space ~ '*' -%}
    {%- set fraction = '\\d{1,' ~ decimals ~ '}0*' if decimals else '0+' -%}
    {%- set ungrouped = '\\d+([.,]' ~ fraction ~ ')?' -%}
    {%- set fraction_alone = '[.,]' ~ fraction -%}
    {%- set by_commas = '[1-9]\\d{0,2}(,\\d{3})+(\\.' ~ fraction ~ ')?' -%}
    {%- set by_points = '[1-9]\\d{0,2}(\\.\\d{3})+(,' ~ fraction ~ ')?' -%}
    {%- set by_spaces = '[1-9]\\d{0,2}(' ~ space ~ '\\d{3})+([.,]' ~ fraction ~ ')?' -%}
    {%- set digits = [ungrouped, fraction_alone, by_commas, by_points, by_spaces] | join('|') -%}
    try_cast(case
        when regexp_full_match({{ column }}, '\d+(\.\d{0,{{ decimals }}})?') then {{ column }}
        when {{ reads_two_ways(column) }} then null
        {%- if decimals %}
            {#
                A whole cent but for the noise of a float: 58.9 can come out as 58.9000015258789.
                Single precision is off by one part in 2 ^ 23 at most. Over 0.002 is never noise.
            #}
            {%- set text = "replace(regexp_extract(" ~ column ~ ", '[\\d.,]+'), ',', '.')" -%}
            {%- set amount = 'try_cast(' ~ text ~ ' as double)' -%}
            when {{ spells(column, '\\d+[.,]\\d{4,}') }}
                and abs({{ amount }} - round({{ amount }}, {{ decimals }})) <= least({{ amount }} / 2 ^ 23 + 1e-9, 0.002)
                then {{ text }}
        {%- endif %}
        when regexp_full_match({{ column }}, '{{ pad }}({{ currency }})?{{ pad }}({{ digits }}){{ pad }}({{ currency }})?{{ pad }}')
            then regexp_replace(
                {# Of several separators, the first is the thousands separator. -#}
                replace(replace({{ column }}, regexp_extract({{ column }}, '([.,]).*[.,]', 1), ''), ',', '.'),
                '[^\d.]', '', 'g'
            )
    end as {{ data_type }})
{%- endmacro %}


{#- True for a lone separator before three digits: 12.345 is twelve thousand in Brazil. -#}
{% macro reads_two_ways(column) -%}
    regexp_full_match({{ column }}, '[^.,]*\d[.,]\d{3}\D*')
{%- endmacro %}


{#-
    A raw value as degrees, or null. A separator is always decimal here: -46.782 is a longitude.
    A plain cast would accept nan, inf, 1_0, and the -46782 that a spreadsheet can make of it.
-#}
{% macro parse_coordinate(column) -%}
    {%- set with_point = "replace(" ~ column ~ ", ',', '.')" -%}
    {%- set plain = "try_cast(if(contains(" ~ column ~ ", ','), " ~ with_point ~ ", " ~ column ~ ") as double)" -%}
    {%- set trimmed = "try_cast(trim(" ~ with_point ~ ", '" ~ padding() ~ "') as double)" -%}
    {#- Trimming is slow, so it comes last. DuckDB makes the first cast once for both its uses. -#}
    case
        when abs({{ plain }}) <= 180 and not contains({{ column }}, '_') then {{ plain }}
        when abs({{ trimmed }}) <= 180 and not contains({{ column }}, '_') then {{ trimmed }}
    end
{%- endmacro %}


{#-
    A raw value as a signed number with any decimals, or null. A point is always decimal. So is a
    comma, but 1,234 could be a thousand. Scripts write a small number as 1e-05, with all its
    digits; a spreadsheet writes a large one as 1.23E+15, and has rounded it.
-#}
{% macro parse_signed_number(column) -%}
    {%- set digits = '(\\d+[.,]?\\d*|[.,]\\d+)' -%}
    {%- set text = "translate(trim(" ~ column ~ ", '" ~ padding() ~ "'), ',\u2212', '.-')" -%}
    case
        when {{ has_thousands_comma(column) }} then null
        when {{ spells(column, sign() ~ digits ~ '(e-\\d+)?') }} and isfinite(try_cast({{ text }} as double))
            then try_cast({{ text }} as double)
    end
{%- endmacro %}


{#- True for 1,234 and -12,345, and not for 0,125 or 1234,567. -#}
{% macro has_thousands_comma(column) -%}
    {{ spells(column, sign() ~ '[1-9]\\d{0,2},\\d{3}') }}
{%- endmacro %}


{#- An optional plus, hyphen or typeset minus, as a pattern. -#}
{% macro sign() -%}
    {%- do return('[-+\u2212]?') -%}
{%- endmacro %}
