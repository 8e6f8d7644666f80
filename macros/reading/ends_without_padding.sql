{#- True if a raw value's last character is not padding. It is much quicker than trim(). -#}

{% macro ends_without_padding(column) -%}
    {%- for character in padding() -%}
        not suffix({{ column }}, '{{ character }}'){{ ' and ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}
