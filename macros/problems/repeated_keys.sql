{#- Every row of a raw table whose key is on another row too. -#}

{% macro repeated_keys(table) %}
    {% set rows = readable_rows(table, table.key) %}
    {% set key %}{% for name in table.key %}{{ identifier(name) }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
    select
        file_name,
        {{ literal(table.key | join(' + ')) }} as column_name,
        row_number,
        null as row_key,
        concat_ws(' + ', {{ key }}) as value,
        'the same key is on more than one row' as problem
    from {{ rows }}
    semi join (select {{ key }} from {{ rows }} group by all having count(*) > 1) using ({{ key }})
{% endmacro %}
