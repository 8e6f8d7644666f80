{#- A select list of all columns but those named, and a null one so that it is never empty. -#}

{% macro other_columns(names) -%}
    null::varchar as _none,
    *{% for name in names %}{{ ' exclude (' if loop.first }}{{ identifier(name) }}{{ ')' if loop.last else ', ' }}{% endfor %}
{%- endmacro %}
