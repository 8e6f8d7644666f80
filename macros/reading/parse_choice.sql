{#- The one of `choices` that a raw value spells, in any letter case, or null. -#}

{% macro parse_choice(column, choices) -%}
    {%- set listed = choices | map('string') | list -%}
    list_extract({{ listed }}, list_position({{ listed | map('lower') | list }}, lower(trim({{ column }}, '{{ padding() }}'))))
{%- endmacro %}
