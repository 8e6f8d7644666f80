{#- Some columns of a raw table with each row's number. Unlike typed_source(), a bad value is null. -#}

{% macro readable_rows(table, names) -%}
    (
        select
            {{ literal(table.file) }} as file_name,
            rowid + 1 as row_number,
            {{ row_key(table) }} as row_key,
            {%- for name in names %}
                {{ parse(identifier(name), table.columns[name].kind) }} as {{ identifier(name) }},
            {%- endfor %}
        from {{ table.relation }}
        {% for name in names if table.columns[name].kind == 'timestamp' -%}
            {{ join_date_order(table) if loop.first }}
        {%- endfor %}
    )
{%- endmacro %}
