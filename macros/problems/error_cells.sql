{#- The error cells of a raw table's undeclared columns. bad_values() has those of the others. -#}

{% macro error_cells(table) %}
    select
        {{ literal(table.file) }} as file_name,
        _name as column_name,
        _row_number as row_number,
        _row_key as row_key,
        _value as value,
        {{ error_cell_problem() }} as problem
    from (
        select rowid + 1 as _row_number, {{ row_key(table) }} as _row_key, {{ other_columns(table.columns) }}
        from {{ table.relation }}
    ) unpivot (_value for _name in (columns(* exclude (_row_number, _row_key))))
    where {{ is_error_cell('_value') }}
{% endmacro %}
