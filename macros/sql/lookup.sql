{#- The one of `results` that stands where `value` does among `keys`, or null. -#}

{% macro lookup(value, keys, results) -%}
    list_extract({{ results | list }}, list_position({{ keys | list }}, {{ value }}))
{%- endmacro %}
