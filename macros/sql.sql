{#- Any text as an SQL name. dbt 2 does not let a macro be called identifier. -#}
{% macro quoted_name(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}


{#- Any text as an SQL string. -#}
{% macro literal(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}


{#- Any texts as an SQL list. -#}
{% macro list_literal(texts) -%}
    [{% for text in texts %}{{ literal(text | string) }}{{ ', ' if not loop.last }}{% endfor %}]::varchar[]
{%- endmacro %}


{#- Finds `value` in the list `keys`, and gives the item of `results` at the same position, or null. -#}
{% macro lookup(value, keys, results) -%}
    list_extract({{ list_literal(results) }}, list_position({{ list_literal(keys) }}, {{ value }}))
{%- endmacro %}
