{#- Text to search a file for, such as "order_id 00125cb6". Null for a table without a key. -#}

{% macro row_key(table) -%}
    {{ literal(table.key[0] ~ ' ') ~ ' || ' ~ identifier(table.key[0]) if table.key else 'null::varchar' }}
{%- endmacro %}
