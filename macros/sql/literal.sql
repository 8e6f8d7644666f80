{#- Any text as an SQL string. -#}

{% macro literal(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}
