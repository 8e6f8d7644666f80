{#- A raw table's error cells, in all columns but those named, whether declared or not. -#}

{% macro error_cells(table, but) %}
    {#- _none is there because columns() fails when it matches nothing. #}
    {% set others = 'columns(* exclude (_row_number, _row_key))' %}
    select
        {{ literal(table.file) }} as file_name,
        _name as column_name,
        _row_number as row_number,
        _row_key as row_key,
        _value as value,
        {{ error_cell_problem() }} as problem
    from (
        select _row_number, _row_key, {{ others }}
        from (
            select
                rowid + 1 as _row_number,
                {{ row_key(table) }} as _row_key,
                null::varchar as _none,
                *{% for name in but %}{{ ' exclude (' if loop.first }}{{ identifier(name) }}{{ ')' if loop.last else ', ' }}{% endfor %}
            from {{ table.relation }}
        )
    ) unpivot (_value for _name in ({{ others }}))
    where {{ is_error_cell('_value') }}
{% endmacro %}
