{#- The characters that may surround a value: space, tab, and the two no-break spaces. -#}
{% macro padding() -%}
    {%- do return(' \t\u00a0\u202f') -%}
{%- endmacro %}


{#- What databases, scripts and spreadsheets write for a missing value, as a pattern. -#}
{% macro missing_markers(with_na_words) -%}
    NULL|null|\(null\)|\\N|<NA>|N/A|#N/A|#N/D{{ '|' ~ na_words() if with_na_words }}
{%- endmacro %}


{#- The markers that can also be real text, as a pattern: NA is North America, and Nat is a name. -#}
{% macro na_words() -%}
    NA|NaN|nan|NaT|None
{%- endmacro %}


{#- The kinds whose values are words, such as a name or a code. -#}
{% macro text_kinds() -%}
    {%- do return(['text', 'keyword', 'id']) -%}
{%- endmacro %}


{#- What the na_words() are in a column of this kind: text, missing, or unstated, which is refused. -#}
{% macro na_meaning(table, kind) -%}
    {%- do return(table.na_is if kind in text_kinds() + ['comment'] else 'missing') -%}
{%- endmacro %}


{#-
    What a spreadsheet writes in place of a failed formula, in any language, as a pattern: #REF!,
    #VALEUR!, #NOME?, LibreOffice's Err:502, and the #### of a narrow column.
-#}
{% macro error_markers() -%}
    #[a-z/0_\x{a0}-\x{ffff}]+ *[!?]|###+|erro?[ \x{a0}\x{202f}]*:\d{3}
{%- endmacro %}


{#- True for each of the error_markers(), and for few other texts. It is much quicker than the pattern. -#}
{% macro could_be_error_cell(column) -%}
    (contains({{ column }}, '#') or contains({{ column }}, ':'))
{%- endmacro %}


{#- True if a raw value matches the pattern, in any letter case and with any padding. -#}
{% macro spells(column, pattern) -%}
    {%- set pad = '[' ~ padding() ~ ']*' -%}
    regexp_full_match({{ column }}, '(?i){{ pad }}({{ pattern }}){{ pad }}')
{%- endmacro %}


{#-
    True for an empty value, a marker of a missing one, MySQL's zero date, or the dot that statistics
    programs write. Ask this only of a value that parse() does not read: as a text, a dot stays.
-#}
{% macro is_missing(column, na_is) -%}
    coalesce({{ spells(column, '|\\.|0000-00-00[ T0:.]*|' ~ missing_markers(na_is == 'missing')) }}, true)
{%- endmacro %}


{#- True for one of the error_markers(). -#}
{% macro is_error_cell(column) -%}
    {{ spells(column, error_markers()) }}
{%- endmacro %}


{#-
    True if a raw value has no padding: it starts with an ASCII character from `lowest` to ~, and
    ends in none of padding(). It is much quicker than trim().
-#}
{% macro is_bare(column, lowest='!') -%}
    {{ column }} between '{{ lowest }}' and '~'
    {%- for character in padding() %} and not suffix({{ column }}, '{{ character }}'){% endfor -%}
{%- endmacro %}


{#- A raw value without its padding, or null if it is missing, may be missing, or is an error cell. -#}
{% macro parse_text(column, na_is) -%}
    case
        when {{ spells(column, '|' ~ missing_markers(na_is != 'text') ~ '|' ~ error_markers()) }} then null
        when {{ is_bare(column) }} then {{ column }}
        else trim({{ column }}, '{{ padding() }}')
    end
{%- endmacro %}


{#- The item of `choices` that equals a raw value, ignoring letter case and padding, or null. -#}
{% macro parse_choice(column, choices) -%}
    {%- set spelling = "lower(trim(" ~ column ~ ", '" ~ padding() ~ "'))" -%}
    {{ lookup(spelling, choices | map('lower') | list, choices) }}
{%- endmacro %}


{#- A raw value as 1 or 0, or null. It may be in English, Portuguese or French. -#}
{% macro parse_flag(column) -%}
    case
        when {{ spells(column, '1([.,]0+)?|true|yes|verdadeiro|sim|vrai|oui') }} then 1
        when {{ spells(column, '0([.,]0+)?|false|no|falso|n[ãa]o|faux|non') }} then 0
    end
{%- endmacro %}
