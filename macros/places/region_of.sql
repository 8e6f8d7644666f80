{#- The IBGE region of a state's two-letter code; null for any other text. -#}

{% macro region_of(state) -%}
    list_extract({{ states() | map('last') | list }}, list_position({{ states() | map('first') | list }}, {{ state }}))
{%- endmacro %}
