{#- Every row of a raw table whose key is on another row too. -#}

{% macro repeated_keys(table) %}
    select
        file_name,
        {{ literal(table.key | join(' + ')) }} as column_name,
        row_number,
        null as row_key,
        value,
        'the same key is on more than one row' as problem
    from (
        select
            file_name,
            row_number,
            {% for name in table.key %}{{ identifier(name) }}::varchar{{ " || ' + ' || " if not loop.last }}{% endfor %} as value
        from {{ readable_rows(table, table.key) }}
    )
    qualify value is not null and count(*) over (partition by value) > 1
{% endmacro %}
