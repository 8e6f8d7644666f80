{#- The IBGE region of a state's two-letter code; null for any other text. -#}

{% macro region_of(state) -%}
    {{ lookup(state, states() | map('first'), states() | map('last')) }}
{%- endmacro %}
