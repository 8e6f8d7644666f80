{#- The rows whose value in the column `name` is not in the same column of the table `other`. -#}

{% macro broken_links(rows, name, other, problem) %}
    select
        file_name,
        {{ literal(name) }} as column_name,
        row_number,
        null as row_key,
        {{ identifier(name) }}::varchar as value,
        {{ literal(problem) }} as problem
    from {{ rows }}
    anti join {{ readable_rows(other, [name]) }} using ({{ identifier(name) }})
    where {{ identifier(name) }} is not null
{% endmacro %}
