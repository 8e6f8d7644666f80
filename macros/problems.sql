{#- Every break of a rule in sources.yml. -#}
{% macro broken_rules(declared) %}
    {% set tables = declared.values() | selectattr('file') | list %}
    {{ bad_values(tables) }}

    {% for table in tables %}
        union all {{ error_cells(table) }}

        {% if could_hide_a_footer(table) %}
            union all {{ footers(table) }}
        {% endif %}

        {% if table.key %}
            union all {{ repeated_keys(table) }}
        {% endif %}

        {% for name, rule in table.columns.items() if rule.found_in %}
            union all {{ broken_links(table, name, declared[rule.found_in]) }}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{#- Every value on which typed_source() raises an error, and why. -#}
{% macro bad_values(tables) %}
    {% set cells_by_kind = {} %}
    {% for table in tables %}
        {% set key = row_key(table) %}
        {% set date_order = join_date_order(table) %}
        {% for name, rule in table.columns.items() %}
            {% set cells %}
                select
                    {{ literal(table.file) }} as file_name,
                    {{ literal(name) }} as column_name,
                    rowid + 1 as row_number,
                    {{ key }} as row_key,
                    {{ quoted_name(name) }} as value,
                    {{ rule.required | default(false) }} as is_required,
                    {{ '_date_order,' if is_dated(rule.kind) }}
                from {{ table.relation }} {{ date_order if is_dated(rule.kind) }}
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
                when {{ is_missing('value') }} then 'a value is required'
                when {{ is_error_cell('value') }} then {{ error_cell_problem() }}
                else {{ why_unreadable('value', kind) }}
            end as problem
        from ({{ cells | join('union all') }})
        {# A `case`, unlike an `and`, makes sure that only unread values meet the slow second test. -#}
        where case
            when {{ parse('value', kind) }} is null then is_required or not {{ is_missing('value') }}
        end
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}


{#- Why parse() gives null for a value that is neither missing nor an error cell. -#}
{% macro why_unreadable(column, kind) -%}
    {%- set reason = literal({
        'id': 'a spreadsheet has rounded the id as if it were a number; take it from the original file',
        'status': 'not a known order status; if it is a true one, choose its list under order_statuses in dbt_project.yml: open, delivered or canceled',
        'state': 'not the two-letter code of a Brazilian state',
        'zip': 'not a zip prefix of up to five digits',
        'score': 'not a score from 1 to 5',
        'integer': 'not a whole number',
        'money': 'not an amount with at most two decimals',
        'number': 'not a number, such as -0.125; write it without a thousands separator or a unit',
        'flag': 'not 1 or 0, true or false, or yes or no',
        'coordinate': 'not a number of degrees from -180 to 180',
    }.get(kind, 'not readable as ' ~ kind)) -%}
    {%- if kind == 'timestamp' -%}
        {{ why_not_a_date(column) }}
    {%- elif kind == 'date' -%}
        case
            when {{ parse_timestamp(column) }} is not null then 'it has a time of day; declare it as a timestamp'
            else {{ why_not_a_date(column) }}
        end
    {%- elif kind == 'number' -%}
        case
            when {{ has_thousands_comma(column) }}
                then 'the comma could mark thousands or decimals; write 1234 or 1.234'
            else {{ reason }}
        end
    {%- elif kind in ('money', 'integer') -%}
        case
            when regexp_matches({{ column }}, '^\D*-\D*\d') then 'must not be negative'
            when {{ reads_two_ways(column) }}
                then 'the separator could mark thousands or decimals; write the number without a thousands separator'
            else {{ reason }}
        end
    {%- else -%}
        {{ reason }}
    {%- endif -%}
{%- endmacro %}


{#- What input_problems says of a value for which is_error_cell() is true. -#}
{% macro error_cell_problem() -%}
    'a spreadsheet''s error in place of a value; mend the formula, or take the value from the original file'
{%- endmacro %}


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
        from (
            select rowid + 1 as _row_number, {{ row_key(table) }} as _row_key, {{ other_columns(table.columns) }}
            from {{ table.relation }}
        )
        {# DuckDB sees from this that a table with no such column need not be read. -#}
        where concat(*columns(* exclude (_row_number, _row_key))) != ''
    ) unpivot (_value for _name in (columns(* exclude (_row_number, _row_key))))
    where {{ is_error_cell('_value') }}
{% endmacro %}


{#- False if a required column would refuse any totals row or footer by itself. -#}
{% macro could_hide_a_footer(table) %}
    {% for rule in table.columns.values() if rule.required %}
        {% if rule.found_in or rule.kind in ('status', 'state', 'coordinate') %}
            {% do return(false) %}
        {% endif %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{#-
    A totals row or an export's footer. It is known by its words, or among Olist's ids as a row
    that has no such id and no other word.
-#}
{% macro footers(table) %}
    {% set name = (table.key or table.columns) | first %}
    {% set label = quoted_name(name) %}
    {% set total_word = '((grand|sub)\\W*)?(tota(l|ls|is|ux)|sum|soma|somme|count|contagem)(\\W+g[eé]n?[eé]?ral)?' %}
    {% set total = '\\W*' ~ total_word ~ '\\W*(: *[\\d.,]+)?' %}
    {% set row_count = '\\W*(total\\W+)?\\d[\\d.,]* (row|record|linha|registro|ligne)s?( \\w+)?\\W*' %}
    {% set export_note = '(exported|generated|exportado|gerado) .*|(source|fonte|applied filters|filtros aplicados) ?:(?s).*' %}
    select
        {{ literal(table.file) }} as file_name,
        {{ literal(name) }} as column_name,
        rowid + 1 as row_number,
        null as row_key,
        {{ label }} as value,
        'a totals row or a footer; delete it' as problem
    from {{ table.relation }}
    where {{ spells(label, [total, row_count, export_note] | join('|')) }}
    {% if table.columns[name].kind == 'id' %}
        {% set first_label = '(select ' ~ label ~ ' from ' ~ table.relation ~ ' where rowid = 0)' %}
        {% set other_values %}
            concat(''{% for other in table.columns if other != name %}, {{ quoted_name(other) }}{% endfor %})
        {% endset %}
        {# Olist's ids have 32 characters. The first row shows whether this file has such ids. -#}
        or case when strlen({{ label }}) != 32 or contains({{ label }}, ' ') then
            not regexp_full_match({{ parse_text(label) }}, '\w{32}')
            and strlen({{ first_label }}) = 32
            and not regexp_matches({{ other_values }}, '(?i)[a-z]')
        end
    {% endif %}
{% endmacro %}


{#- Every row of a raw table whose key is on another row too. -#}
{% macro repeated_keys(table) %}
    {% set rows = readable_rows(table, table.key) %}
    {% set key = quoted_names(table.key) %}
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


{#-
    The rows of a raw table whose value in the column `name` is not in that of the table `other`.
    A join on hashes takes two thirds of the time and a fraction of the memory.
-#}
{% macro broken_links(table, name, other) %}
    select
        file_name,
        {{ literal(name) }} as column_name,
        row_number,
        null as row_key,
        {{ quoted_name(name) }}::varchar as value,
        {{ literal('the ' ~ name | replace('_id', '') ~ ' is not in the ' ~ other.name ~ ' file') }} as problem
    from {{ readable_rows(table, [name]) }}
    anti join (
        select hash({{ quoted_name(name) }}::varchar) as _known from {{ readable_rows(other, [name]) }}
        union all
        select hash(null::varchar)  -- A missing value breaks no link.
    ) on hash({{ quoted_name(name) }}::varchar) = _known
{% endmacro %}


{#- Each date of `rows` that breaks one of the date_rules(). -#}
{% macro impossible_dates(rows, rules) %}
    select file_name, fault.column_name, row_number, row_key, fault.value, fault.problem
    from (
        select
            file_name,
            row_number,
            row_key,
            unnest([
                {%- for column, rule in rules.items() %}
                    {'column_name': '{{ column }}', 'value': {{ column }}::varchar, 'problem': {{ rule }}},
                {%- endfor %}
            ]) as fault
        from {{ rows }}
        cross join (select max(loaded_at_utc) as loaded_at_utc from {{ source('olist_load', 'loaded_files') }})
        where coalesce({{ rules.values() | join(', ') }}) is not null
    )
    where fault.problem is not null
{% endmacro %}


{#- Some columns of a raw table with each row's number. Unlike typed_source(), a bad value is null. -#}
{% macro readable_rows(table, names) -%}
    {%- set dated_names = [] -%}
    {%- for name in names if is_dated(table.columns[name].kind) -%}
        {%- do dated_names.append(name) -%}
    {%- endfor -%}
    (
        select
            {{ literal(table.file) }} as file_name,
            rowid + 1 as row_number,
            {{ row_key(table) }} as row_key,
            {%- for name in names %}
                {{ parse(quoted_name(name), table.columns[name].kind) }} as {{ quoted_name(name) }},
            {%- endfor %}
        from {{ table.relation }}
        {{ join_date_order(table) if dated_names }}
    )
{%- endmacro %}


{#- Text to search a file for, such as "order_id 00125cb6". Null for a table without a key. -#}
{% macro row_key(table) -%}
    {%- if table.key -%}
        {{ literal(table.key[0] ~ ' ') }} || {{ quoted_name(table.key[0]) }}
    {%- else -%}
        null::varchar
    {%- endif -%}
{%- endmacro %}
