{#- The characters that may surround a value: space, tab, and the two no-break spaces. -#}

{% macro padding() -%}
    {%- do return(' \t\u00a0\u202f') -%}
{%- endmacro %}
