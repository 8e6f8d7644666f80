{#- Any text as an SQL name. -#}

{% macro identifier(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}
