-- Staging refuses an error cell only in the columns that a query reads. Free text may be read by
-- none, and an undeclared column is read by none, so this looks at both.
-- It waits for the view that explains it, which a failure would otherwise skip.
-- depends_on: {{ ref('input_problems') }}

{% for table in declared_tables().values() %}
    {% set typed = table.columns.items() | rejectattr('1.kind', 'eq', 'text') | map('first') %}
    {{ 'union all' if not loop.first }}
    select {{ literal(table.file) }} as file_name,
    from (
        select bool_or({{ is_error_cell('columns(*)') }}),
        from (select {{ other_columns(typed) }}, from {{ table.relation }})
    )
    where greatest(*columns(*))
{% endfor %}
