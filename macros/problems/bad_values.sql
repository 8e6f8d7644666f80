{#- Every value on which typed_source() raises an error, and why. -#}

{% macro bad_values(tables) %}
    {% set cells_by_kind = {} %}
    {% for table in tables.values() %}
        {% set key, date_order = row_key(table), join_date_order(table) %}
        {% for name, rule in table.columns.items() %}
            {% set cells %}
                select
                    {{ literal(table.file) }} as file_name,
                    {{ literal(name) }} as column_name,
                    rowid + 1 as row_number,
                    {{ key }} as row_key,
                    {{ identifier(name) }} as value,
                    {{ rule.required | default(false) }} as is_required,
                    {{ '_date_order,' if rule.kind == 'timestamp' }}
                from {{ table.relation }} {{ date_order if rule.kind == 'timestamp' }}
            {% endset %}
            {% do cells_by_kind.setdefault(rule.kind, []).append(cells) %}
        {% endfor %}
    {% endfor %}

    {% for kind, cells in cells_by_kind.items() %}
        select
            file_name,
            column_name,
            row_number,
            row_key,
            value,
            case
                when {{ clean_text('value') }} is null then 'a value is required'
                when {{ is_error_cell('value') }} then {{ error_cell_problem() }}
                else {{ why_unreadable('value', kind) }}
            end as problem
        from ({{ cells | join('union all') }})
        where case when {{ parse('value', kind) }} is null then is_required or {{ clean_text('value') }} is not null end
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}
