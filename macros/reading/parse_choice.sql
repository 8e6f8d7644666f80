{#- The one of `choices` that a raw value spells, in any letter case, or null. -#}

{% macro parse_choice(column, choices) -%}
    {%- set listed = choices | map('string') | list -%}
    {{ lookup("lower(trim(" ~ column ~ ", '" ~ padding() ~ "'))", listed | map('lower'), listed) }}
{%- endmacro %}
