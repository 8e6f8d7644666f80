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
