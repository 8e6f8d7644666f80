{#- The Portuguese name of a state's two-letter code; null for any other text. -#}

{% macro state_name_of(state) -%}
    list_extract({{ states() | map(attribute=1) | list }}, list_position({{ states() | map('first') | list }}, {{ state }}))
{%- endmacro %}
