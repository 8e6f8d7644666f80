{#- The characters that may surround a value: space, tab, and the two no-break spaces. -#}
{% macro padding() -%}
    {%- do return(' \t\u00a0\u202f') -%}
{%- endmacro %}


{#- True if a raw value's last character is not padding. It is much quicker than trim(). -#}
{% macro ends_without_padding(column) -%}
    {%- for character in padding() -%}
        not suffix({{ column }}, '{{ character }}'){{ ' and ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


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


{#-
    True for what a spreadsheet writes in place of a failed formula, in any language: #REF!,
    #VALEUR!, #NOME?, LibreOffice's Err:502, and the #### of a narrow column.
-#}
{% macro is_error_cell(column) -%}
    {%- set pad = '[' ~ padding() ~ ']*' -%}
    regexp_full_match(
        {{ column }}, '{{ pad }}(#[\pL/0_]+{{ pad }}[!?]|###+|(?i:erro?){{ pad }}:\d{3}){{ pad }}'
    )
{%- endmacro %}


{#- The one of `choices` that a raw value spells, in any letter case, or null. -#}
{% macro parse_choice(column, choices) -%}
    {%- set listed = choices | map('string') | list -%}
    {{ lookup("lower(trim(" ~ column ~ ", '" ~ padding() ~ "'))", listed | map('lower'), listed) }}
{%- endmacro %}
