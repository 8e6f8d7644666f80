{#- The Portuguese name of a state's two-letter code; null for any other text. -#}

{% macro state_name_of(state) -%}
    {{ lookup(state, states() | map('first'), states() | map(attribute=1)) }}
{%- endmacro %}
